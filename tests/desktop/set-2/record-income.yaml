name: Record money received
description: Enters money received into the current account, in HomeBank.
instructions: |
  Start HomeBank, close the welcome window, and open {ledger} from the File menu. Click Add on the toolbar.
  At the top of the form select Income, then type {amount} for the amount. The account should be
  "Current account". Choose {method} from the Payment drop-down and press Add, then Close.
  Finally press Ctrl+S.
inputs:
  ledger: text
  amount: number
  method: text
