name: Look up a member's email
description: Finds a member's email address in the club's database, in DB Browser for SQLite.
instructions: |
  1. Open DB Browser for SQLite.
  2. Press Ctrl+O and open {database}.
  3. Select the Browse Data tab. The members table is already showing.
  4. Type {surname} into the Filter box under the surname heading.
  5. Read the email in the row for {surname} as email.
inputs:
  database: text
  surname: text
outputs:
  email: text
access:
  apps: [sqlitebrowser]
