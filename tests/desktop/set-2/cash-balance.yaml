name: Read an account's balance
description: Reads today's balance of one account in the office ledger, in HomeBank.
instructions: |
  1. Open HomeBank.
  2. Choose "Open an existing file", go to Documents and double-click office.xhb.
  3. In the list of accounts, find {account} and read the figure in the Today column as balance.
inputs:
  account: text
outputs:
  balance: number
