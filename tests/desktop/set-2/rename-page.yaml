name: Rename a handbook page
description: Renames a page in the office handbook, in FeatherNotes.
instructions: |
  Open the file {handbook} with FeatherNotes. Select {page} in the tree, and from the Tree menu choose
  Rename Node. Type {new_name} and hit Enter, then save.
inputs:
  handbook: text
  page: text
  new_name: text
