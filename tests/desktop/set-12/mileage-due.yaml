name: Work out a mileage claim
description: Works out the miles driven and the amount due in KCalc.
instructions: |
  1. Open KCalc.
  2. Key in {finish}, press the minus button, key in {start} and press =.
  3. Write down what the display shows as miles.
  4. Then press ×, enter {rate} and press = again.
  5. Return the answer on the display as claim.
inputs: { start: number, finish: number, rate: number }
outputs: { miles: number, claim: number }
key: [start, finish]
