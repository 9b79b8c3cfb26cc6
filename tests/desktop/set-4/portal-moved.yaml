name: Update a supplier's web address
description: Changes the URL of a stored login in KeePassXC.
instructions: |
  1. Open {database} in KeePassXC.
  2. Enter {passphrase} as the password and click Unlock.
  3. Click the {entry} entry, then choose Entries > Edit Entry.
  4. Overwrite the URL with {address}.
  5. Click OK. KeePassXC saves the change by itself.
inputs:
  database: file
  passphrase: { type: text, sensitive: true }
  entry: text
  address: text
