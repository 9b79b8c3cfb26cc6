name: Import the badge list
description: Loads a CSV file as a new table, in DB Browser for SQLite.
instructions: |
  1. In DB Browser for SQLite, click Open Database and choose {database}.
  2. Choose File > Import > Table from CSV file, and open {sheet}.
  3. Change Table name to {table}.
  4. Make sure "Column names in first line" is ticked, then click OK.
  5. Click Write Changes.
inputs:
  database: text
  sheet: text
  table: text
access:
  apps: [sqlitebrowser]
