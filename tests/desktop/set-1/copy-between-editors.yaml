name: Copy the standard reply
description: Copies the standard reply from Mousepad into a new file in FeatherPad.
instructions: |
  1. Open Mousepad and open {template}.
  2. Press Ctrl+A, then Ctrl+C.
  3. Open FeatherPad and paste with Ctrl+V.
  4. Save it as {new_file}.
inputs:
  template: text
  new_file: text
