name: Delete an unused payee
description: Removes a payee that is no longer used from the books in HomeBank.
instructions: |
  Open {books} in HomeBank and bring up Payees from the Manage menu. Click on {payee}, then on the Delete
  button (the minus sign under the list). It will ask whether you are sure: click Delete again. Close the
  payee window and save.
inputs:
  books: file
  payee: text
