name: Cost the stationery order
description: Changes a quantity in a Gnumeric order sheet and returns the order's total.
instructions: |
  1. Open {order} with Gnumeric.
  2. The number of boxes of staples is in B3. Change B3 to {boxes}.
  3. Put the word Total in A6.
  4. In C6, enter the formula =SUMPRODUCT(B2:B4,C2:C4)
  5. Make a note of the figure in C6 as total.
  6. Save the workbook.
inputs: { order: file, boxes: number }
outputs: { total: number }
key: [order]
