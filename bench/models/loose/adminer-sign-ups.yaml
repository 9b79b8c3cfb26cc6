name: Take on customers
description: Adds a customer who is not yet in the shop's database, and returns their id.
instructions: |
  Get this person into our customers table, using Adminer at SITE_URL (it's SQLite 3, database shop.db). If
  we already have their email address, don't add or change anything. I want their customer id back in both
  cases.
inputs:
  name: text
  email: text
  city: { type: text, required: false }
  credit_limit: number
outputs:
  customer_id: text
key: [email]
