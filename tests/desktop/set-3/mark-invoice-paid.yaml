name: Mark an invoice as paid
description: Puts PAID in front of the name of an invoice file, in PCManFM-Qt.
instructions: |
  In PCManFM-Qt, open the Documents folder.
  Highlight invoice-{invoice}.txt and press F2.
  Replace the whole name with PAID-invoice-{invoice}.txt, then press Enter.
inputs:
  invoice: text
access:
  apps: [pcmanfm-qt]
