name: Put part codes in capitals
description: Saves a copy of a list of part codes in capital letters, in Mousepad.
instructions: |
  1. In Mousepad, open {source}.
  2. Select all the text (Ctrl+A).
  3. Click Edit > Convert > To Uppercase.
  4. Use File > Save As to save it under the name {copy}.
inputs:
  source: text
  copy: text
