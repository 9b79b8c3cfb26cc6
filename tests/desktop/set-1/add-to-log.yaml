name: Add to the post log
description: Adds a line at the end of the incoming post log, in FeatherPad.
instructions: |
  - Open FeatherPad
  - Press Ctrl+O, type {path} in the File name box and press Enter
  - Press Ctrl+End to get to the bottom of the file
  - Type {entry}
  - Press Ctrl+S
inputs:
  path: text
  entry: text
