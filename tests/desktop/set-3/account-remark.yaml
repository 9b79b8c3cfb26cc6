name: Put a note on an account
description: Fills in the notes of an account in HomeBank.
instructions: |
  Open {books} in HomeBank and go to Manage > Accounts. Pick {account} from the list on the left. On the General
  tab there is a Notes box at the bottom: write {remark} in it. Click Close, and remember to save the file.
inputs:
  books: text
  account: text
  remark: text
access:
  apps: [homebank]
