name: Change credit limits
description: Sets a customer's credit limit, and returns their email address.
instructions: |
  {customer} from {city} has asked for a credit limit of {requested}. Sort that out in Adminer at SITE_URL
  (it's SQLite 3, database shop.db), except that nobody gets more than 5000, so anyone asking for more just
  gets 5000. Give me their email address so that I can write to them.
inputs:
  customer: text
  city: text
  requested: number
outputs:
  email: text
key: [customer, city]
