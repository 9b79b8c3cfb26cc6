name: Fill in the standard reply
description: Fills in the standard reply in FeatherPad and saves it as a new letter.
instructions: |
  1. Open {template} in FeatherPad.
  2. Choose Search > Replace.
  3. Enter CUSTOMER in Find and {customer} in Replace with, and press F10 to replace all.
  4. Now change Find to WEEKDAY and Replace with to {day}, and press F10 again.
  5. Use File > Save As to save it as {letter}. Do not save over the template.
inputs:
  template: file
  customer: text
  day: text
  letter: text
