name: hall-hire-received
description: Enters a payment for hiring the hall.
instructions: |
  Open Eqonomize! and load {book}. Under Transactions, pick New Income. Enter {description} as the description
  and {amount} in the Income box. Leave the date, category and account as they are. Click OK, then save the file.
inputs: { book: file, description: text, amount: number }
