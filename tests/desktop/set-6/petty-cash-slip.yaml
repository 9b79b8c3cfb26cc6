name: Enter a petty cash slip
description: Records an expense paid from petty cash in Eqonomize!.
instructions: |
  1. Open {book} in Eqonomize.
  2. Choose Transactions > New Expense.
  3. Enter {description} in Description and {cost} in Cost.
  4. Pick {category} from the Category list.
  5. Change "From account" to Petty cash.
  6. Click OK.
  7. Save the file (Ctrl+S).
inputs:
  book: file
  description: text
  cost: number
  category: text
