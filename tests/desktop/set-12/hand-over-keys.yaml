name: Hand over a leaver's keys
description: Moves a leaver's keys to their successor in DB Browser for SQLite.
instructions: |
  1. Open {register} in DB Browser for SQLite.
  2. Switch over to the Execute SQL tab.
  3. Click in the editor and type "UPDATE keys SET holder = '{successor}' WHERE holder = '{leaver}';"
  4. Run it by pressing F5.
  5. Finish with Write Changes on the toolbar.
inputs: { register: file, leaver: text, successor: text }
key: [leaver]
