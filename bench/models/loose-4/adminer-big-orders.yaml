name: Cover big orders
description: Raises a credit limit to cover an order, and returns the order's value.
instructions: |
  {customer} wants {count} of {product} on account, at our usual price. If their credit limit won't cover
  that, raise it just far enough that it does, and otherwise leave it alone. Prices and customers are both
  in Adminer at SITE_URL (SQLite 3, shop.db); tell me what the order is worth.
inputs:
  customer: text
  count: number
  product: text
outputs:
  order_value: number
key: [customer, product]
