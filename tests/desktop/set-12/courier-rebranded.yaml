name: Rename a payee
description: Changes a payee's name in the HomeBank petty cash file.
instructions: |
  1) Open the petty cash file {books} in HomeBank.
  2) Manage menu, then Payees.
  3) Highlight {old_name} and click the Edit button.
  4) Change the Name to {new_name}, then OK.
  5) Close the payee list and save.
inputs: { books: file, old_name: text, new_name: text }
key: [old_name]
