name: Put the dearer product on offer
description: Lowers the price of the dearer of two products, and returns its new price.
instructions: |
  Only one of {first} and {second} can go on offer this week, so make it whichever costs more. Knock
  {reduction} off its price in Adminer at SITE_URL (SQLite 3, database shop.db), and let me know what to
  print on the shelf label.
inputs:
  first: text
  second: text
  reduction: number
outputs:
  offer_price: number
key: [first, second]
