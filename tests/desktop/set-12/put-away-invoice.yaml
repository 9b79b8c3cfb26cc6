name: Put away a paid invoice
description: Moves an invoice into the Paid folder with PCManFM-Qt.
instructions: |
  Open PCManFM-Qt and double-click Documents. Right-click on {invoice} and select Cut.
  Now open the Paid folder and paste it there using Edit > Paste.
inputs: { invoice: text }
key: [invoice]
