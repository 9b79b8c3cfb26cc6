name: drop-cover-sheet
description: Saves a fax without its cover sheet.
instructions: |
  1. Open PDF Arranger.
  2. Press Ctrl+O and open {fax}.
  3. Click on page 1 (the cover sheet) and press the Delete key.
  4. Click the menu button at the top right and choose Save As.
  5. Change the name to {new_name} and click Save.
inputs:
  fax: file
  new_name: text
