name: Rename a scan
description: Gives a scanned file in Documents a proper name, in Thunar.
instructions: |
  Open the Thunar file manager and go into the Documents folder. Right-click {old_name} and choose Rename.
  Replace the whole name with {new_name}, then click the Rename button.
inputs:
  old_name: text
  new_name: text
