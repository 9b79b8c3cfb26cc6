name: Find who has an item
description: Looks up who borrowed an item, and their room, in DB Browser for SQLite.
instructions: |
  Someone is asking after a piece of kit. Open {register} in DB Browser for SQLite, go to the Browse Data tab
  and switch the Table drop-down to loans. Look for {item} in the item column. From that row, read the borrower
  as borrower and the room as room. Don't change anything.
inputs:
  register: file
  item: text
outputs:
  borrower: text
  room: text
