name: Entered in error
description: Deletes a payment that should not be in the books.
instructions: |
  In HomeBank, open {books} and double-click Office account to bring up its transactions. Click the row
  whose Memo is {memo}, then choose Delete from the Transaction menu. It will ask whether you want to, so click
  Delete. Shut the account's window (Account > Close) and, back in the main window, save.
inputs: { books: file, memo: text }
