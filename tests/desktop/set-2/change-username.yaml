name: Change a stored username
description: Changes the username of a supplier's login and notes why, in KeePassXC.
instructions: |
  1. Start KeePassXC and open {database}.
  2. Unlock it with the password {passphrase}.
  3. Select the Suppliers group, then the entry {entry}.
  4. Click Entries, then Edit Entry.
  5. Change the Username to {username}, and write {reason} in Notes.
  6. Click OK.
inputs:
  database: text
  passphrase: { type: text, sensitive: true }
  entry: text
  username: text
  reason: text
