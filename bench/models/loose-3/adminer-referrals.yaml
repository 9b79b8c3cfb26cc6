name: Take on referred customers
description: Adds a customer on terms taken from whoever referred them, and returns their credit limit.
instructions: |
  Our customer {referrer} has brought us a new one, {name}, whose email is {email}. Add them to shop.db
  (SQLite 3, through Adminer at SITE_URL) with half the credit limit of the person who referred them, and in
  that person's city unless the sheet gives another. What limit did they end up with?
inputs:
  referrer: text
  name: text
  email: text
  city: { type: text, required: false }
outputs:
  limit_given: number
key: [email]
