name: Add a late guest
description: Adds a name to a guest list in FeatherPad and sorts the list.
instructions: |
  1. Open {guest_list} in FeatherPad.
  2. Jump to the bottom with Ctrl+End, press Enter for a new line and type {guest}.
  3. Select everything.
  4. Click Edit, then Sort Lines.
  5. Save your changes.
inputs: { guest_list: file, guest: text }
key: [guest]
