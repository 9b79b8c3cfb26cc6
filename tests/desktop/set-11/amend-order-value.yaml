name: Amend an order's value
description: Corrects an order's value in the Gnumeric order book and returns the customer.
instructions: |
  Open {order_book} with Gnumeric and look for {order} in the Order column.
  Read the Customer on that row as customer.
  On the same row, overwrite the Value with {value} and press Enter.
  Save your changes.
inputs:
  order_book: file
  order: text
  value: number
outputs:
  customer: text
key: [order]
