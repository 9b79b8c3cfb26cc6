name: Drop a closed supplier
description: Deletes a payee that is no longer used from HomeBank.
instructions: |
  1. Open {books} in HomeBank.
  2. Select Payees under the Manage menu.
  3. Highlight {payee} and click the minus button below the list.
  4. It will ask if you are sure. Click Delete.
  5. Click Close, followed by File > Save.
inputs:
  books: file
  payee: text
key: [payee]
