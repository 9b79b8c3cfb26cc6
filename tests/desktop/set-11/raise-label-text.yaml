name: Raise the text on the label
description: Moves the address label's text to a given distance from the top, in gLabels.
instructions: |
  1. In gLabels, open {label}.
  2. Click Edit, then Select All.
  3. Click the Position tab in the panel on the right.
  4. Enter {millimetres} for Y and press Tab. Don't touch X.
  5. Save the label.
inputs:
  label: file
  millimetres: number
key: [label, millimetres]
