name: First empty row
description: Adds a part.
instructions: |
  Open {stock} in Gnumeric.
  In the first empty row, type {part} in column A, {quantity} in column B and {shelf} in column C.
  Save it.
inputs: { stock: file, part: text, quantity: number, shelf: text }
