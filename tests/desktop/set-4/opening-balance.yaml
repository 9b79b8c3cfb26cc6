name: Correct a start balance
description: Corrects an account's start balance in HomeBank.
instructions: |
  1) Start HomeBank and open the file {books}.
  2) Go to Manage > Accounts.
  3) Select {account} on the left.
  4) On the General tab, change Start balance to {amount}.
  5) Click Close.
  6) Press Ctrl+S to save.
inputs:
  books: file
  account: text
  amount: number
