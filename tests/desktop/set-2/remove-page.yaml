name: Remove a handbook page
description: Deletes a page that is out of date from the office handbook, in FeatherNotes.
instructions: |
  Step 1: Start FeatherNotes and open {handbook}.
  Step 2: Click on {page} in the left-hand pane.
  Step 3: Select Tree > Delete Node.
  Step 4: When it asks whether to delete the node, click Yes.
  Step 5: Press Ctrl+S.
inputs:
  handbook: text
  page: text
