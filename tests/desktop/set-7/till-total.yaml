name: Till total
description: Adds up the day's cash and card takings and writes the total down.
instructions: |
  1. In KCalc, enter {cash}, click +, enter {card} and click =.
  2. Read the answer on the display as total.
  3. Now open {takings} in Mousepad.
  4. Add a new line at the bottom: {day} {total}
  5. Save the file.
inputs: { cash: number, card: number, takings: file, day: text }
outputs: { total: text }
