name: Export the key list for the audit
description: Exports the keys table from DB Browser for SQLite, with semicolons between the fields.
instructions: |
  Open the database {register} in DB Browser for SQLite.
  Choose File > Export > Table(s) as CSV file. The keys table is already highlighted.
  Change the Field separator drop-down to ";" and make sure "Column names in first line" is ticked.
  Click Save, give {csv_file} as the file name and click Save again.
  Click OK on the message that says the export completed.
inputs:
  register: file
  csv_file: text
key: [csv_file]
