name: Follow customers who move
description: Updates a customer's city if their message says they moved, and returns their name.
instructions: |
  A customer wrote in from {sender} to say: {message} If that means they now live somewhere else, correct
  their city in shop.db, our SQLite 3 database in Adminer at SITE_URL, and if it doesn't, change nothing.
  Give me their full name for the reply.
inputs:
  sender: text
  message: text
outputs:
  customer_name: text
key: [sender]
