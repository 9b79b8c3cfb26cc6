name: Close off a task
description: Marks a task as complete in KTimeTracker and returns the time spent on it.
instructions: |
  - Open KTimeTracker.
  - Select the task called {task}.
  - Note down its Total Time as time_spent.
  - Go to Task > Mark as Complete.
  - Click Save on the toolbar.
inputs:
  task: text
outputs:
  time_spent: text
key: [task]
