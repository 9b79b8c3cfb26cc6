name: retitle-login
description: Gives a stored login a clearer title and notes its web address.
instructions: |
  - Start KeePassXC and open the database {logins}.
  - Unlock it with the password {passphrase}.
  - Select the {entry} entry and choose Entries > Edit Entry.
  - Read what is in the URL box as web_address.
  - Replace the title with {new_title}.
  - Click OK. KeePassXC saves by itself.
inputs: { logins: file, passphrase: text, entry: text, new_title: text }
outputs: { web_address: text }
