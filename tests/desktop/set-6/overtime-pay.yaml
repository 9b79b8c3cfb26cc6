name: Work out overtime pay
description: Works out someone's overtime in Galculator and adds it to the month's list in Mousepad.
instructions: |
  First open Galculator and multiply {hours} by {rate}. Read the display as pay.
  Next, open {sheet} in Mousepad, go to the end of the document and type "{employee}: {pay}". Save it.
inputs:
  hours: number
  rate: number
  employee: text
  sheet: file
outputs:
  pay: text
