name: Take the next name off the waiting list
description: Returns the first name on the waiting list and removes it, in Mousepad.
instructions: |
  Open {waiting_list} in Mousepad. Whoever is on the first line is next, so read that line as next_person.
  Then put the cursor at the top of the file, choose Edit > Delete Line, and save.
inputs:
  waiting_list: file
outputs:
  next_person: text
