name: Pass on price rises
description: Raises a product's price to the quoted one, and returns the price before.
instructions: |
  The supplier now quotes {quoted_price} for {product}. Our products are in Adminer at SITE_URL (it's SQLite
  3, database shop.db): put our price up to match, but never lower it. Let me know what our price was
  beforehand.
inputs:
  product: text
  quoted_price: number
outputs:
  old_price: number
key: [product]
