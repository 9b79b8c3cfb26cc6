name: Tag a page of the reception notes
description: Gives a page search tags in FeatherNotes.
instructions: |
  Step 1: Open {notes} in FeatherNotes.
  Step 2: Click {page} in the tree.
  Step 3: Choose Tree > Tags.
  Step 4: Type {keywords} into the box and press OK.
  Step 5: Press Ctrl+S to save.
inputs:
  notes: text
  page: text
  keywords: text
access:
  apps: [feathernotes]
