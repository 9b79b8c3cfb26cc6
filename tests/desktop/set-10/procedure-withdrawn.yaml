name: procedure-withdrawn
description: Removes a procedure that the office no longer follows.
instructions: |
  1. Launch CherryTree and open the file {procedures}.
  2. Click {procedure} in the tree on the left.
  3. Open the Tree menu and choose Delete Node, right at the bottom.
  4. Answer Yes when it asks if you are sure.
  5. Save.
inputs: { procedures: file, procedure: text }
