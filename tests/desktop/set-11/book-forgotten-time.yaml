name: Book forgotten time
description: Adds minutes to a task in KTimeTracker when the clock was not started.
instructions: |
  Open KTimeTracker and find {task} in the list. Right-click it and choose Edit Time.
  In the window that comes up, set Change Time By to {minutes}, then press OK.
  Save from the File menu when you're done.
inputs:
  task: text
  minutes: number
key: [task, minutes]
