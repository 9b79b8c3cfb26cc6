name: Extra column
description: Adds a column to the visitors table.
instructions: |
  Step 1 - Start DB Browser for SQLite.
  Step 2 - Click Open Database and choose {register}.
  Step 3 - On the Database Structure tab, click the visitors table.
  Step 4 - Click Modify Table.
  Step 5 - Under Fields, click Add. A new row called Field3 appears with its name highlighted.
  Step 6 - Type {column} over that name and press Enter.
  Step 7 - Click OK. This writes the change to the file.
inputs: { register: file, column: text }
