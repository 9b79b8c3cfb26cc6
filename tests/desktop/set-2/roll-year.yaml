name: Change the year in a notice
description: Replaces the year throughout a notice, in FeatherPad.
instructions: |
  1. Open FeatherPad, then open {notice}.
  2. Press Ctrl+R to bring up the Replacement panel.
  3. Type {old_year} in Find and {new_year} in Replace with.
  4. Press F10 to replace them all.
  5. Choose Save from the File menu.
inputs:
  notice: text
  old_year: text
  new_year: text
