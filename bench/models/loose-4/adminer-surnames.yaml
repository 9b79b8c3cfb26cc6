name: Change surnames
description: Changes a customer's surname, and returns their city.
instructions: |
  The customer who writes from {email} has taken the surname {surname}. Update them in shop.db, the SQLite 3
  database in Adminer at SITE_URL, keeping all their given names and the address they write from. Which city
  should the card go to?
inputs:
  email: text
  surname: text
outputs:
  city: text
key: [email]
