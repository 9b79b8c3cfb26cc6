name: Strike off a returned loan
description: Deletes a returned item's row from the equipment register in DB Browser for SQLite.
instructions: |
  Open {register} in DB Browser for SQLite.
  Click Browse Data and choose loans in the Table list.
  Find the row for {item}, right-click its row number and choose Delete Record.
  Finish by clicking Write Changes.
inputs:
  register: file
  item: text
