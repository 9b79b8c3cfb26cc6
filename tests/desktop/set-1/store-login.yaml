name: Store a new login
description: Adds a login to the office's password database, in KeePassXC.
instructions: |
  1. Open KeePassXC, click "Open existing database" and open {database}.
  2. Enter {master_password} in the password box and click Unlock.
  3. Choose Entries > New Entry.
  4. Fill in Title with {title}, Username with {username} and URL with {url}.
  5. Click OK. It saves by itself.
inputs:
  database: text
  master_password: { type: text, sensitive: true }
  title: text
  username: text
  url: text
