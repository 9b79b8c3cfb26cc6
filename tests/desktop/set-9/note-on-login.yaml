name: note-on-login
description: Adds a note to a stored login.
instructions: |
  Open the database {logins} in KeePassXC, enter {passphrase} as the password and click Unlock.

  Select the {entry} entry and go to Entries > Edit Entry. Write {note} in the Notes box, then click OK.
  KeePassXC saves the change by itself.
inputs:
  logins: file
  passphrase: text
  entry: text
  note: text
