name: record-progress
description: Records how far a task has got.
instructions: |
  Open {plan} in Planner and click Tasks on the left-hand side. Click on {task} in the list, then go to
  Actions > Edit Task Properties. Change Complete to {percent} and press Tab. Close that window and save with
  Ctrl+S.
inputs: { plan: file, task: text, percent: number }
