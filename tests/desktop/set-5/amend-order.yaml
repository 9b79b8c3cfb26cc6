name: Amend the stationery order
description: Changes how many envelopes are ordered and gives the new total.
instructions: |
  1. Start Gnumeric and open {order}.
  2. Click cell B3 (the Quantity for Envelopes).
  3. Type {quantity} and press Enter.
  4. Read the number shown in cell D4 as order_total.
  5. Save with Ctrl+S.
inputs: { order: file, quantity: number }
outputs: { order_total: text }
