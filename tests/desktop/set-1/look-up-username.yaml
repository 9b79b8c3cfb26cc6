name: Look up a bank username
description: Finds the username for one of the office's banks, in KeePassXC.
instructions: |
  Open KeePassXC and open the database {database}. Type {master_password} under Enter Password and press
  Enter. Click the Banks group in the tree on the left, then click {bank} in the list. Read the Username
  as username.
inputs:
  database: text
  master_password: { type: text, sensitive: true }
  bank: text
outputs:
  username: text
