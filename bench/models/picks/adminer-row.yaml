name: Add customer
description: Adds a customer to the shop's database.
instructions: |
  1. Open SITE_URL.
  2. Choose SQLite 3 in System, enter shop.db in Database, and sign in.
  3. Click customers.
  4. Click Add a row.
  5. Enter {name} in name.
  6. Enter {email} in email.
  7. Enter {town} in Town.
  8. Enter {credit_limit} in credit_limit.
  9. Click Save.
inputs:
  name: text
  email: text
  town: text
  credit_limit: number
key: [email]
