name: First empty cell
description: Adds a part.
instructions: |
  Open {stock} in Gnumeric.
  Click the first empty cell in column A.
  Type {part}, press Tab, type {quantity}, press Tab, type {shelf} and press Enter.
  Save it.
inputs: { stock: file, part: text, quantity: number, shelf: text }
