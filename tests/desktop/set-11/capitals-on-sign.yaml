name: Finish the door sign
description: Puts the door sign's first line in capitals and adds a phone number, in Mousepad.
instructions: |
  1. Open {sign} in Mousepad.
  2. Highlight the first line (Ctrl+Home, then Shift+End).
  3. Choose Edit > Convert > To Uppercase.
  4. On the empty line at the bottom, type "If urgent, ring {phone}".
  5. Save.
inputs:
  sign: file
  phone: text
key: [sign, phone]
