name: Empty a block
description: Empties the quantities and shelves of two parts.
instructions: |
  Open {stock} in Gnumeric.
  Click B2, then hold Shift and click C3.
  Press the Delete key and save.
inputs: { stock: file }
