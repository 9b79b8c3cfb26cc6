name: Mark parts that ran out
description: Marks a part as out of stock if none are left, and returns its supplier.
instructions: |
  Have a look at part {code} in the stock admin, SITE_URL. If we have none left it shouldn't be marked as in
  stock any more; otherwise leave it be. Either way, I need to know who supplies it.
inputs:
  code: text
outputs:
  supplier: text
key: [code]
