name: Add a password group
description: Makes a new group in the office's password database, in KeePassXC.
instructions: |
  1) Launch KeePassXC
  2) Database menu > Open Database, and pick {database}
  3) Type {master_password} into the password field, then hit Unlock
  4) Groups menu > New Group
  5) Set Name to {group}
  6) Press OK
inputs:
  database: text
  master_password: { type: text, sensitive: true }
  group: text
