name: Copier charge
description: Works out the month's photocopier charge from two meter readings.
instructions: |
  Open MATE Calculator (the window just says Calculator).
  Type ({this_month}-{last_month})*{rate} into it, brackets included.
  Click the = button.
  Read the answer in the display as charge.
inputs: { this_month: number, last_month: number, rate: number }
outputs: { charge: number }
