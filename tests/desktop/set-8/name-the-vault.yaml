name: Name the password database
description: Gives the password database a name and a description.
instructions: |
  1. Launch KeePassXC.
  2. Database > Open Database, and select {logins}.
  3. Enter {passphrase} as the password and click Unlock.
  4. Database > Database Settings.
  5. Fill in Database name with {title} and Database description with {purpose}.
  6. Click OK. KeePassXC saves the change automatically.
inputs: { logins: file, passphrase: { type: text, sensitive: true }, title: text, purpose: text }
