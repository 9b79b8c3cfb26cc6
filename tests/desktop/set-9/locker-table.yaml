name: locker-table
description: Adds an empty table with two fields to the facilities database.
instructions: |
  1. Start DB Browser for SQLite, click Open Database and pick {register}.
  2. Click Create Table.
  3. Type {table} in the Table box at the top.
  4. Click Add, type {first_field} as the field's name and press Enter.
  5. Click Add again, type {second_field} and press Enter.
  6. Click OK.
  7. Click Write Changes.
inputs:
  register: file
  table: text
  first_field: text
  second_field: text
