name: Add in-between sizes
description: Adds a product priced between two others, and returns its id.
instructions: |
  We're bringing in {product}, to fill the gap between {smaller} and {larger}. Add it to our range in
  Adminer at SITE_URL (SQLite 3, database shop.db), priced exactly halfway between those two unless the
  sheet fixes a price. The warehouse needs the id it gets.
inputs:
  product: text
  smaller: text
  larger: text
  fixed_price: { type: number, required: false }
outputs:
  product_id: text
key: [product]
