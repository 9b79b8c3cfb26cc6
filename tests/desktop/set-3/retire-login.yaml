name: Retire a login
description: Moves a login that is no longer used to the recycle bin in KeePassXC.
instructions: |
  1. Open {database} in KeePassXC.
  2. Type {passphrase} under Enter Password and click Unlock.
  3. Search for {login} and click the entry that comes up.
  4. Choose Entries > Delete Entry. It goes to the Recycle Bin, and KeePassXC saves by itself.
inputs:
  database: text
  passphrase: { type: text, sensitive: true }
  login: text
access:
  apps: [keepassxc]
