name: Record an account's bank details
description: Fills in the bank and the number of an account in HomeBank.
instructions: |
  Please open {books} in HomeBank and go to Manage, then Accounts.
  Pick {account} from the list on the left.
  On the General tab, enter {bank} next to Institution and {number} next to Number.
  Close that window and save.
inputs:
  books: file
  account: text
  bank: text
  number: text
key: [account]
