# Put in your own site, buttons and columns, then run `steadyhand check` on this file.
name: Look up order
description: Looks up an order in the supplier portal and returns its status, delivery date and total.
instructions: |
  1. Open https://orders.example.com and sign in.
  2. Search for {order_number}.
  3. Select {order_number}.
  4. Read the status as order_status.
  5. Read the delivery date as delivery_date.
  6. Read the total as total.

inputs:
  order_number: text

# Each becomes a column of the result: text, number, date, boolean, file, list or table.
outputs:
  order_status: text
  delivery_date: { type: date, required: false }
  total: number
use_case: data-extraction
