name: Split out a subtask
description: Adds a subtask under a task on the timesheet in KTimeTracker.
instructions: |
  1. Start KTimeTracker.
  2. Click {parent} in the list of tasks so that it is highlighted.
  3. From the Task menu, pick New Subtask.
  4. Put {subtask} in the Task Name box and click OK.
  5. Finish with File > Save.
inputs:
  parent: text
  subtask: text
key: [parent, subtask]
