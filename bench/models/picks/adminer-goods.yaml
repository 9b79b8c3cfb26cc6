name: Add product
description: Adds something that we sell to the shop's database.
instructions: |
  1. Open SITE_URL.
  2. Choose SQLite 3 in System, enter shop.db in Database, and sign in.
  3. Click goods.
  4. Click Insert record.
  5. Enter {name} in name.
  6. Enter {cost} in Cost.
  7. Click Save.
inputs:
  name: text
  cost: number
key: [name]
