name: payee-rebranded
description: Changes a payee's name in the books.
instructions: |
  1. In HomeBank, open {books}.
  2. Click Manage, then Payees.
  3. Highlight {payee} and click the Edit (pencil) button under the list.
  4. Overwrite the Name with {new_name}. Click OK.
  5. Close the Manage Payees window.
  6. Save the file.
inputs:
  books: file
  payee: text
  new_name: text
