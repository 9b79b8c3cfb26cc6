name: Log a trip
description: Adds a trip to the mileage sheet in Gnumeric.
instructions: |
  1. Open {workbook} in Gnumeric.
  2. Go to cell A5, which is the first empty row.
  3. Type {driver}, press Tab, type {destination}, press Tab, type {miles} and press Enter.
  4. Save the workbook.
inputs:
  workbook: text
  driver: text
  destination: text
  miles: text
access:
  apps: [gnumeric]
