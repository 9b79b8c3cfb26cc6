name: Add a line to the stock list
description: Inserts a new item at the top of the stock list in Gnumeric.
instructions: |
  New items go at the top, just under the headings.

  1. Open {stock_list} in Gnumeric.
  2. Select cell A2.
  3. Choose Insert > Rows to get an empty row.
  4. Enter {item} in A2 and {boxes} in B2.
  5. Save.
inputs:
  stock_list: file
  item: text
  boxes: number
