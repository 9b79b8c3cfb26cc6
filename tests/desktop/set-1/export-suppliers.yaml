name: Export the suppliers
description: Exports the suppliers table to a CSV file, in DB Browser for SQLite.
instructions: |
  1. Open DB Browser for SQLite and open {database}.
  2. Choose File > Export > Table(s) as CSV file.
  3. In the list of tables, click deliveries to unselect it, then click suppliers.
  4. Make sure "Column names in first line" is ticked, and click Save.
  5. Enter {csv_file} as the file name and click Save.
  6. Click OK when it says that the export is completed.
inputs:
  database: text
  csv_file: text
access:
  apps: [sqlitebrowser]
