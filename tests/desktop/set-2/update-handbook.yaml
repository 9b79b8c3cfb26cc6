name: Add to a handbook page
description: Adds a sentence to a page of the office handbook, in FeatherNotes.
instructions: |
  1. Open FeatherNotes.
  2. Use File > Open to open {handbook}.
  3. Click {page} in the tree on the left.
  4. Click in the note, press Ctrl+End and then Enter, and type {sentence}.
  5. Click File, Save.
inputs:
  handbook: text
  page: text
  sentence: text
