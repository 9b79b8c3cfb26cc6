name: Enter a petty cash receipt
description: Records a purchase from petty cash in HomeBank.
instructions: |
  1. Open {books} in HomeBank.
  2. On the Transactions menu, click Add.
  3. Fill in the form like this:
     Amount: {amount}
     Account: Petty cash
     Payee: {shop}
     Category: {category}
     Memo: {item}
  4. Click Add. The form stays open for the next one, so click Close.
  5. Save the file.
inputs:
  books: file
  amount: number
  shop: text
  category: text
  item: text
key: [shop, amount, item]
