name: Take a line off the price list
description: Deletes one line of the price list in Geany.
instructions: |
  - Geany: open {price_list}
  - Search > Go to Line, type {line}, OK
  - Edit > Commands > Delete Current Line(s)
  - File > Save
inputs:
  price_list: text
  line: text
access:
  apps: [geany]
