name: Export the key register
description: Exports the key register as a CSV file from DB Browser for SQLite.
instructions: |
  The auditor wants the key register as a CSV.
  Open {register} in DB Browser for SQLite and choose File > Export > Table(s) as CSV file.
  Check that "Column names in first line" is ticked and click Save.
  When it asks for a file name, enter {csv_file} and click Save again.
  Click OK on the "Export completed" message.
inputs: { register: file, csv_file: text }
key: [csv_file]
