name: leave-slip
description: Looks up how much leave someone has left and writes them a slip.
instructions: |
  1. In Gnumeric, open {leave_sheet}.
  2. Find the row for {employee} and read the figure in the Days left column as days_left.
  3. Now start Mousepad.
  4. Type "{employee} has {days_left} days of leave left."
  5. Save it as {slip}.
inputs: { leave_sheet: file, employee: text, slip: text }
outputs: { days_left: number }
