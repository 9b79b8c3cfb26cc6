name: Type an address label
description: Types a two-line address label in Mousepad and saves it in Documents.
instructions: |
  Open Mousepad. Type {recipient}, press Enter, and type {street} on the second line. Press Ctrl+S. In the
  Save As window click Documents in the side bar, name the file {file_name}, and click Save.
inputs:
  recipient: text
  street: text
  file_name: text
