name: Put a note on a figure
description: Attaches a comment to a cell of the order book in Gnumeric.
instructions: |
  1. Bring up {order_book} in Gnumeric.
  2. Click on cell {cell}.
  3. Open the Insert menu and click Comment.
  4. Write {remark} in the big box, then click OK.
  5. Save the workbook.
inputs:
  order_book: file
  cell: text
  remark: text
key: [cell, remark]
