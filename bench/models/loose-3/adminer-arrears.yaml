name: Stop credit for late payers
description: Stops the credit of a customer who is behind, and returns the limit before.
instructions: |
  Here is what accounts say about {customer}: {remark} Anyone who is still behind with a payment has their
  credit limit cut to zero, and everyone else is left as they are. Customers are in the SQLite 3 database
  shop.db in Adminer, SITE_URL; tell me what the limit was when you found it.
inputs:
  customer: text
  remark: text
outputs:
  former_limit: number
key: [customer]
