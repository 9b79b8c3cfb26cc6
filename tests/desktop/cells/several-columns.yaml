name: Empty two columns
description: Empties the stock list but for the names of its parts.
instructions: |
  Open {stock} in Gnumeric.
  Select columns B to C, press the Delete key and save.
inputs: { stock: file }
