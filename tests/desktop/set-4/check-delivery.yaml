name: Initial a delivery note
description: Marks a delivery note as checked in Pluma and returns its number.
instructions: |
  - Open {note} in Pluma
  - Note down the first line as delivery_number
  - Add a new last line that says "Checked by {initials}"
  - Click Save on the toolbar
inputs:
  note: file
  initials: text
outputs:
  delivery_number: text
