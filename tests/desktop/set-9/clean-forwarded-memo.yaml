name: clean-forwarded-memo
description: Takes the quoting marks out of a forwarded memo.
instructions: |
  1. Open {memo} in Mousepad.
  2. Choose Find and Replace from the Search menu.
  3. Type ">" in "Search for" and leave "Replace with" empty.
  4. Tick "Replace all in", then click Replace All.
  5. Click Close and save the file.
inputs:
  memo: file
