name: Cell alongside
description: Changes a part's quantity.
instructions: |
  Open {stock} in Gnumeric.
  Find {part} in column A and click the cell next to it.
  Type {quantity}, press Enter and save.
inputs: { stock: file, part: text, quantity: number }
