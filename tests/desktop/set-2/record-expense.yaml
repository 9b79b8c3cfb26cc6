name: Record an expense
description: Enters a payment in the office ledger, in HomeBank.
instructions: |
  1. Open HomeBank. In the welcome window, click "Open an existing file" and open {ledger}.
  2. Go to Transactions > Add.
  3. Enter {amount} in Amount and {account} in Account.
  4. Payee is {payee}, and Memo is {memo}.
  5. Click Add. The form stays open for another one, so click Close.
  6. Save with File > Save.
inputs:
  ledger: text
  amount: number
  account: text
  payee: text
  memo: text
