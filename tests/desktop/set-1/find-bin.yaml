name: Find a part's bin
description: Looks up which bin a part is kept in, in DB Browser for SQLite.
instructions: |
  In DB Browser for SQLite, open the database {path}. Switch to Browse Data and set Table to parts.
  Find the row with code {part} and read its bin column as bin.
inputs:
  path: text
  part: text
outputs:
  bin: text
access:
  apps: [sqlitebrowser]
