name: trade-discount
description: Works out a discounted price and writes it down for a customer.
instructions: |
  1. Open KCalc.
  2. Key in {price}, press the minus key, key in {discount} and press the % key.
  3. Read the display as net_price.
  4. Open gedit and type: Trade price for {customer}: {net_price}
  5. Save it in Documents as {file_name}.
inputs:
  price: number
  discount: number
  customer: text
  file_name: text
outputs:
  net_price: number
