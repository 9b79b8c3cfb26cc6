name: Same row
description: Moves a part to another shelf.
instructions: |
  Open {stock} in Gnumeric.
  Find {part} in column A.
  Click the cell in column C of the same row.
  Type {shelf} and press Enter.
  Save it.
inputs: { stock: file, part: text, shelf: text }
