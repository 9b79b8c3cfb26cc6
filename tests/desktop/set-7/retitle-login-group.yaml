name: Retitle a group of logins
description: Gives a group in the password database a new name.
instructions: |
  Open KeePassXC and click "Open existing database". Ours is {database}.
  Enter {passphrase} as the password and click Unlock.
  Click the {group} folder in the list on the left.
  Groups menu > Edit Group.
  Change the Name to {new_name} and click OK. It saves by itself.
inputs: { database: file, passphrase: { type: text, sensitive: true }, group: text, new_name: text }
