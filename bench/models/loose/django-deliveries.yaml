name: Book in deliveries
description: Adds a delivery to a part's stock, and returns the new quantity.
instructions: |
  We've had {delivered} more of part {code} come in. Add them to what the stock admin at SITE_URL already
  has, and make sure the part shows as in stock. Tell me how many we have now.
inputs:
  code: text
  delivered: number
outputs:
  new_quantity: number
key: [code]
