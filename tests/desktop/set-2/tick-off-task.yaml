name: Tick off a task
description: Marks a task as done in Osmo's to-do list.
instructions: |
  Open Osmo and switch to the Tasks tab. Find {task} in the list and tick the Done box in its row.
inputs:
  task: text
