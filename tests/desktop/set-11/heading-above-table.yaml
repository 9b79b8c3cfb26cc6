name: Add a heading above the table
description: Inserts a heading row at the top of the order book in Gnumeric.
instructions: |
  1) Open {order_book} in Gnumeric
  2) Click cell A1 and press Shift+Space to highlight the whole row
  3) Insert > Rows
  4) Type {heading} into A1 and hit Enter
  5) File > Save
inputs:
  order_book: file
  heading: text
key: [order_book, heading]
