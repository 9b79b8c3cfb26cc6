name: Sort the guest list
description: Puts the lines of a guest list in alphabetical order, in FeatherPad.
instructions: |
  1. Open {path} in FeatherPad.
  2. Select Edit, then Select All.
  3. Select Edit, then Sort Lines.
  4. Save the file.
inputs:
  path: text
