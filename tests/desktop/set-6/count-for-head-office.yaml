name: Export the stock count
description: Exports the stock workbook from Gnumeric as a CSV file beside it.
instructions: |
  Head office wants the count as a CSV. Open {workbook} in Gnumeric, then choose Data > Export Data > Export as CSV File.
  Change the Name to {csv_name} and click Save.
inputs:
  workbook: file
  csv_name: text
