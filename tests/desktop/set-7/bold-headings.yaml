name: Bold headings
description: Makes the budget's column headings bold.
instructions: |
  Gnumeric: open {budget}. On the Costs sheet, highlight cells A1 to C1 and make them bold (Ctrl+B). Save.
inputs: { budget: file }
