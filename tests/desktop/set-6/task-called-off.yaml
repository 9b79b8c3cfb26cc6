name: Remove a cancelled task
description: Takes a task that is no longer wanted off the list in Osmo.
instructions: |
  - Open Osmo and click the Tasks tab.
  - Select {task}, then click the Remove task button.
  - When it asks "Are you sure?", click Yes.
inputs:
  task: text
