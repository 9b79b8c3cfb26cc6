name: Relabel a folder
description: Renames a folder in Documents.
instructions: |
  - open PCManFM-Qt
  - double-click Documents
  - right-click the {folder} folder > Rename
  - type {new_name} in place of the old name, Enter
inputs: { folder: text, new_name: text }
