name: Set up a savings account
description: Adds a savings account with its opening balance in Eqonomize!.
instructions: |
  * Start Eqonomize and open {book}
  * Accounts menu > New Account
  * For Type choose Savings Account
  * Name is {name}, Opening balance is {balance}
  * Press OK
  * File > Save
inputs:
  book: file
  name: text
  balance: number
