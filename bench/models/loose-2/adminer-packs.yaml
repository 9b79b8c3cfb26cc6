name: Sell products by the pack
description: Adds a pack of a product, priced from the single one, and returns the pack's price.
instructions: |
  We're going to sell {product} in packs of {count} as well, as a separate product called {pack_name}. A
  pack costs the same as that many single ones, less the amount off if there is one. Set it up in Adminer at
  SITE_URL (SQLite 3, shop.db) and tell me what the pack comes to.
inputs:
  product: text
  count: number
  pack_name: text
  amount_off: { type: number, required: false }
outputs:
  pack_price: number
key: [pack_name]
