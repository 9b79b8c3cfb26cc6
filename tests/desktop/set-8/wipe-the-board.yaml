name: Wipe the notice board
description: Replaces last week's notices with a new one.
instructions: |
  - open L3afpad
  - File, Open, {board}
  - Edit, Select All
  - type {notice} over the old text
  - save
inputs: { board: file, notice: text }
