name: Lift the lowest credit limit
description: Raises the lowest credit limit in a city, and returns whose it is.
instructions: |
  As a goodwill gesture, whichever of our customers in {city} has the smallest credit limit is to get
  {extra} on top of it. You'll find them through Adminer at SITE_URL, in the SQLite 3 database shop.db. Let
  me have the lucky one's name.
inputs:
  city: text
  extra: number
outputs:
  customer_name: text
key: [city]
