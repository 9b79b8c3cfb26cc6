name: Add a late guest
description: Adds a surname to the guest list and sorts the list in FeatherPad.
instructions: |
  Using FeatherPad, open {guest_list}.
  Jump to the end of the file and type {surname}.
  Select everything, then click Sort Lines in the Edit menu.
  Lastly, save the list.
inputs:
  guest_list: file
  surname: text
key: [surname]
