name: Retitle the ledger
description: Changes the title in the ledger's wallet properties, in HomeBank.
instructions: |
  - Launch HomeBank and click Close on the welcome screen
  - Ctrl+O, then open {ledger}
  - Manage menu, Wallet
  - Change Title to {title}
  - OK
  - Ctrl+S to save
inputs:
  ledger: text
  title: text
