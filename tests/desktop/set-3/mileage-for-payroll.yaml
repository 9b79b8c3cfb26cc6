name: Export the mileage for payroll
description: Exports the mileage sheet from Gnumeric as a CSV file.
instructions: |
  Payroll can't read our spreadsheets, so they get a CSV.
  1) In Gnumeric, open {workbook}
  2) Data > Export Data > Export as CSV File...
  3) Call it {name}, keep it in Documents, and click Save
inputs:
  workbook: text
  name: text
access:
  apps: [gnumeric]
