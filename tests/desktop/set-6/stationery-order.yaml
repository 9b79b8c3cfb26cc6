name: Add to the stationery order
description: Adds an item to the running stationery list in Gnote.
instructions: |
  - Open Gnote
  - Double-click the "Stationery order" note
  - Add {item} on a new line at the end
  - Quit Gnote with Ctrl+Q (it saves by itself)
inputs:
  item: text
