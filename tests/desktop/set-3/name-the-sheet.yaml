name: Name the sheet for its month
description: Renames the mileage sheet in Gnumeric at the end of the month.
instructions: |
  Start Gnumeric and open {workbook}. Under Format > Sheet, pick Rename. Put {month} in the New Name box
  and click OK, then save with Ctrl+S.
inputs:
  workbook: text
  month: text
access:
  apps: [gnumeric]
