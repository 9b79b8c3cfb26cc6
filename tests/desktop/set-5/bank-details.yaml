name: Bank details
description: Records an account's bank and number.
instructions: |
  In HomeBank, open {books}. Under Manage, choose Accounts, and click {account} in the list on the left.
  On the General tab fill in Institution with {bank} and Number with {number}. Close that window with its
  Close button, then save the file (File > Save).
inputs: { books: file, account: text, bank: text, number: text }
