name: Add customer
description: Adds a customer to the shop's database.
instructions: |
  1. Open SITE_URL.
  2. Choose SQLite 3 in System, enter shop.db in Database, and sign in.
  3. Click clients.
  4. Click New item.
  5. Enter {name} in name.
  6. Enter {email} in email.
  7. Enter {city} in city.
  8. Enter {cap} in Spending cap.
  9. Click Save.
inputs:
  name: text
  email: text
  city: text
  cap: number
key: [email]
