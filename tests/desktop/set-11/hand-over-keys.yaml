name: Hand over a leaver's keys
description: Moves a leaver's keys to a successor in the register, in DB Browser for SQLite.
instructions: |
  1. Open {register} in DB Browser for SQLite.
  2. Go to the Execute SQL tab.
  3. In the editor at the top, type "UPDATE keys SET holder = '{successor}' WHERE holder = '{leaver}';"
  4. Press Ctrl+Enter to run it.
  5. Click Write Changes.
inputs:
  register: file
  leaver: text
  successor: text
key: [leaver]
