name: New payee
description: Adds a supplier to the list of payees.
instructions: |
  1. Open HomeBank, then open {books} from the File menu.
  2. Go to Manage > Payees.
  3. Click the + button under the list. A box marked "new payee" appears.
  4. Click in that box, type {payee} and press Enter.
  5. Close the Manage Payees window.
  6. Save with File > Save.
inputs: { books: file, payee: text }
