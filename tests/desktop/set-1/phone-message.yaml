name: Take a phone message
description: Writes a phone message in Mousepad and saves it as a text file.
instructions: |
  1. Open Mousepad.
  2. Type {message}.
  3. From the File menu, choose Save As.
  4. Enter {path} in Name and click Save.
inputs:
  message: text
  path: text
