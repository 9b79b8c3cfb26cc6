name: net-of-vat
description: Works out a price before VAT at 20%.
instructions: |
  - Open MATE Calculator.
  - Key in {gross}, divide by 1.2 and press =.
  - Read the answer as net.
inputs: { gross: number }
outputs: { net: number }
