name: Retitle a task
description: Changes a task's name in KTimeTracker.
instructions: |
  In KTimeTracker, click once on {old_name} and then on the Properties button.
  Change the Task Name to {new_name}. Leave the description as it is.
  OK the dialog and press Ctrl+S.
inputs:
  old_name: text
  new_name: text
key: [old_name]
