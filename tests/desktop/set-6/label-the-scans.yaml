name: Label this month's scans
description: Puts the same prefix on the name of every file in the Scans folder, in Thunar.
instructions: |
  1. Open Thunar.
  2. Go into Documents, then Scans.
  3. Select all the files with Ctrl+A.
  4. Press F2. The Rename Multiple Files window opens.
  5. Type {prefix} in the Text box.
  6. Click Done.
inputs:
  prefix: text
