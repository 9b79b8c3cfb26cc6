name: List successor parts
description: Lists a part that succeeds an older one, and returns what the older one costs.
instructions: |
  The maker has replaced {old_code} with {new_code}, and our first {quantity} arrived on {arrived} at
  {price} each. Give it its own entry in the stock admin, SITE_URL, brand new and with no notes, but with
  the name, supplier and contact address of the old part, which stays as it is. What did the old one cost?
inputs:
  old_code: text
  new_code: text
  quantity: number
  arrived: date
  price: number
outputs:
  old_price: number
key: [new_code]
