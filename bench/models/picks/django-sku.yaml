name: Add part
description: Adds a delivered part to the stock list.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Parts.
  3. Click Add part.
  4. Enter {sku} in SKU.
  5. Enter {name} in Name.
  6. Enter {quantity} in Quantity.
  7. Enter {cost_each} in Cost each.
  8. Enter {delivery_date} in Delivery date.
  9. Choose {condition} in Condition.
  10. Choose {supplier} in Supplier.
  11. Enter {contact_email} in Contact email.
  12. Click Save.
inputs:
  sku: text
  name: text
  quantity: number
  cost_each: number
  delivery_date: date
  condition: text
  supplier: text
  contact_email: text
key: [sku]
