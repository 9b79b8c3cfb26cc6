name: still-owing
description: Adds a column that works out what each customer still owes.
instructions: |
  1. Open {debtors} in Gnumeric.
  2. In cell D1, type the heading "Owing".
  3. In D2, enter the formula =B2-C2
  4. Select D2 to D4 and press Ctrl+D to fill the formula down.
  5. Save the workbook.
inputs:
  debtors: file
