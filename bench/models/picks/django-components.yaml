name: Add part
description: Adds a delivered part to the stock list.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Components.
  3. Click New component.
  4. Enter {code} in Code.
  5. Enter {name} in Name.
  6. Enter {quantity} in Quantity.
  7. Enter {unit_price} in Unit price.
  8. Enter {received_on} in Received on.
  9. Choose {condition} in Condition.
  10. Choose {supplier} in Supplier.
  11. Enter {contact_email} in Contact email.
  12. Click Save.
inputs:
  code: text
  name: text
  quantity: number
  unit_price: number
  received_on: date
  condition: text
  supplier: text
  contact_email: text
key: [code]
