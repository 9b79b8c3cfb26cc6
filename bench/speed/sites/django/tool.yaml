name: Add part
description: Adds a delivered part to the stock list in the admin site.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Parts, then Add part.
  3. Enter {code} in Code, and fill in the rest of the form.
  4. Click Save.
inputs:
  code: text
  name: text
  quantity: number
  unit_price: number
  received_on: date
  in_stock: boolean
  condition: text
  supplier: text
  contact_email: text
  notes: text
key: [code]
