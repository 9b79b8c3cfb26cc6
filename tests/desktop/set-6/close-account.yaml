name: Mark an account as closed
description: Marks an account as closed in HomeBank, keeping its history.
instructions: |
  1) Open {books} in HomeBank.
  2) Go to Manage > Accounts.
  3) Click {account} in the list on the left.
  4) On the General tab, tick "this account was closed".
  5) Click Close and save the file.
inputs:
  books: file
  account: text
