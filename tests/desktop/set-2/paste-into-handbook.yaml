name: Put a notice in the handbook
description: Copies a notice from Mousepad over a page of the office handbook in FeatherNotes.
instructions: |
  First open {handbook} in FeatherNotes and click {page} in the tree. Next, open {notice} in Mousepad, and
  choose Edit > Select All and Edit > Copy. Go back to FeatherNotes, click in the note, select everything
  with Ctrl+A and paste over it with Ctrl+V. Save with Ctrl+S.
inputs:
  handbook: text
  page: text
  notice: text
