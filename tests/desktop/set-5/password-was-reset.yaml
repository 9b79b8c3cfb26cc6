name: Password was reset
description: Stores a login's new password, with a note of why.
instructions: |
  1. Open KeePassXC.
  2. Database > Open Database, and pick {logins}.
  3. Type {master_password} under Enter Password and click Unlock.
  4. Click the entry {entry}.
  5. Entries > Edit Entry.
  6. Replace the Password with {new_password}.
  7. In the big Notes box, write {remark}
  8. Click OK. It saves automatically.
inputs: { logins: file, master_password: { type: text, sensitive: true }, entry: text, new_password: { type: text, sensitive: true }, remark: text }
