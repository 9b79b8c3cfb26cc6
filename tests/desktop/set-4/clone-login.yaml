name: Clone a stored login
description: Makes a copy of a login in KeePassXC, ready for a second site.
instructions: |
  Open {database} in KeePassXC and unlock it with {passphrase}. Select {entry} in the list and choose
  Clone Entry from the Entries menu. Keep the options as they are and click OK.
inputs:
  database: file
  passphrase: { type: text, sensitive: true }
  entry: text
