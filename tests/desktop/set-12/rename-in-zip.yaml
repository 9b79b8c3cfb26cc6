name: Rename a file in a zip
description: Renames one file inside a zip archive in Ark.
instructions: |
  1. Start Ark, click Open Archive and pick {archive}.
  2. Click {old_name} in the list.
  3. Press F2 to rename it.
  4. Select the whole name with Ctrl+A, overtype it with {new_name} and press Enter.
inputs: { archive: file, old_name: text, new_name: text }
key: [archive]
