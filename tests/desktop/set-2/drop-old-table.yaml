name: Delete an old table
description: Deletes a table that is no longer needed from the club's database, in DB Browser for SQLite.
instructions: |
  Run DB Browser for SQLite and use the Open Database button to open {database}. On the Database Structure
  tab, right-click {table} under Tables and choose Delete Table. Answer Yes to the question, and then
  select File > Write Changes.
inputs:
  database: text
  table: text
access:
  apps: [sqlitebrowser]
