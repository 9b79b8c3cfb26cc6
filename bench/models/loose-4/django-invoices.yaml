name: Check prices against invoices
description: Corrects a price that was entered for a whole delivery, and returns the price of one.
instructions: |
  The invoice for our whole stock of the {part} came to {total}. Someone has been typing invoice totals into
  the stock admin at SITE_URL where the price of a single one belongs, so check this part and put it right
  if need be. What does one really cost?
inputs:
  part: text
  total: number
outputs:
  price_each: number
key: [part]
