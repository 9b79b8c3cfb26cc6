name: open-social-fund
description: Adds an account to the books.
instructions: |
  Step 1: Open {books} in HomeBank.
  Step 2: Go to Manage > Accounts.
  Step 3: Click the + (Add) button under the list of accounts.
  Step 4: Type {account} as the account name and click OK.
  Step 5: Close the Manage Accounts window.
  Step 6: Save the file.
inputs: { books: file, account: text }
