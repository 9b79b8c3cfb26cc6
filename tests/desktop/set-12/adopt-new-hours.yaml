name: Adopt head office's hours
description: Brings our copy of a text file into line with the master copy in Meld.
instructions: |
  1. Open Meld and click File on the New comparison page.
  2. Click the first (None) button and pick {master}.
  3. Click the (None) button in the middle and pick {our_copy}.
  4. Click Compare.
  5. Open the menu at the top right, go into Comparison and choose Merge All from Left.
  6. Click in the right-hand pane and press Ctrl+S to save it.
inputs: { master: file, our_copy: file }
key: [our_copy]
