name: Write down a username
description: Copies a login's username from KeePassXC into a text file in Mousepad.
instructions: |
  1. Open KeePassXC, choose Database > Open Database and open {database}.
  2. Enter {passphrase} and click Unlock.
  3. Click {entry} in the list and read its Username as username.
  4. Now open Mousepad and type the username that you just read.
  5. Save the file as {note}.
inputs:
  database: text
  passphrase: { type: text, sensitive: true }
  entry: text
  note: text
outputs:
  username: text
