name: Rename a department's group
description: Renames a group of logins in KeePassXC.
instructions: |
  1. Open {database} in KeePassXC.
  2. Type {master_password} in the password box and press Enter to unlock it.
  3. Click the {old_name} group on the left.
  4. Choose Groups > Edit Group.
  5. Change the Name to {new_name}.
  6. Click OK. KeePassXC saves the database automatically.
inputs:
  database: file
  master_password: { type: text, sensitive: true }
  old_name: text
  new_name: text
