name: Shelve the key table
description: Renames the table of keys after an office move.
instructions: |
  Start DB Browser for SQLite, click Open Database and open {register}.
  On the Database Structure tab, click "keys" under Tables, and then click Modify Table.
  The box at the very top, under Table, holds the name: change it to {new_name} and click OK.
  Finish by clicking Write Changes, or nothing is kept.
inputs: { register: file, new_name: text }
