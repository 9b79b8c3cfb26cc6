name: Rename a supplier in the terms
description: Replaces a supplier's old name throughout a text file, in Mousepad.
instructions: |
  Open Mousepad and open the file {path}. Go to Search > Find and Replace. Put {old_name} in "Search for"
  and {new_name} in "Replace with", tick "Replace all in", then click Replace All. Close the dialog and
  save with Ctrl+S.
inputs:
  path: text
  old_name: text
  new_name: text
