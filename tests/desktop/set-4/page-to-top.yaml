name: Move a page up the procedures
description: Moves a page one place up in the office procedures in FeatherNotes.
instructions: |
  FeatherNotes: open {notes}.
  Click {page} in the tree on the left.
  Tree > Move Up.
  Save the file.
inputs:
  notes: file
  page: text
