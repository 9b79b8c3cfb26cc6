name: Run the month-end statement
description: Runs an SQL statement from IT on the stock database, in DB Browser for SQLite.
instructions: |
  1. Start DB Browser for SQLite.
  2. File > Open Database, enter {path} as the file name, click Open.
  3. Click the Execute SQL tab.
  4. Click in the SQL editor and type {statement}.
  5. Press F5 to run it.
  6. Click Write Changes on the toolbar.
inputs:
  path: text
  statement: text
access:
  apps: [sqlitebrowser]
