name: Add a task
description: Adds a task with a priority to the to-do list in Osmo.
instructions: |
  1. Open Osmo and go to the Tasks tab.
  2. Click the New task button on the toolbar.
  3. Enter {summary} in Summary.
  4. Set Priority to {priority}.
  5. Type {details} in the Description box.
  6. Click OK.
inputs:
  summary: text
  priority: text
  details: text
