name: Work out a mileage claim
description: Works out a mileage claim in KCalc and adds it to the list of claims in Mousepad.
instructions: |
  1. Open KCalc.
  2. Key in {miles}, click the × button, key in {rate} and click =.
  3. Take the answer shown in the display as amount.
  4. Now open {claims} in Mousepad.
  5. Press Ctrl+End and type "{driver} - {amount}".
  6. Save the file.
inputs:
  claims: file
  driver: text
  miles: number
  rate: number
outputs:
  amount: number
key: [driver, miles]
