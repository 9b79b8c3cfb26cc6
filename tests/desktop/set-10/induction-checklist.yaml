name: induction-checklist
description: Gives a new starter a copy of the induction checklist.
instructions: |
  1. Open Thunar and go into Documents, then Templates.
  2. Select induction.txt and copy it.
  3. Go back up to Documents and open the Starters folder.
  4. Paste the file there.
  5. Rename the pasted induction.txt to {new_name}.
inputs: { new_name: text }
