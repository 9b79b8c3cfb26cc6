name: File a paid invoice
description: Moves an invoice from the Unpaid folder to the Paid folder in Thunar.
instructions: |
  1. Open Thunar and go into Documents, then Unpaid.
  2. Right-click {invoice} and choose Cut.
  3. Go back up a level with Go > Open Parent.
  4. Double-click the Paid folder.
  5. Paste it there with Edit > Paste.
inputs:
  invoice: text
key: [invoice]
