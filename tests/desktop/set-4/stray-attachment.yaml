name: Take a file out of a zip
description: Removes a file that was zipped up by mistake, with LXQt File Archiver.
instructions: |
  Launch LXQt File Archiver.
  File > Open. Open the Documents folder, then open {zip_name}.
  Highlight {stray} in the list.
  Edit > Delete.
  Answer Yes when it asks if you're sure.
inputs:
  zip_name: text
  stray: text
