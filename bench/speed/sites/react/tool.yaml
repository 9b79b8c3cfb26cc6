name: Place order
description: Places a customer's order and returns its number.
instructions: |
  1. Open SITE_URL.
  2. Enter {account} in "Find a customer".
  3. In the row for {account}, click New order.
  4. Fill in the form.
  5. Click Place order.
  6. Read the order number as order_number.
inputs:
  account: text
  reference: text
  item: text
  quantity: number
  express: boolean
  delivery_note: text
outputs:
  order_number: text
key: [reference]
