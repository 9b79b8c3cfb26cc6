name: Add VAT to a price
description: Works out a price with 20% VAT in Galculator.
instructions: |
  1. Open Galculator.
  2. Key in {net}.
  3. Click the * button, key in 1.2, and click =.
  4. Read the number on the display as gross.
inputs:
  net: text
outputs:
  gross: number
access:
  apps: [galculator]
