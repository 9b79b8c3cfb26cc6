name: Now urgent
description: Raises a task's priority to High.
instructions: |
  Could you open Osmo and switch to the Tasks tab? Find {task} in the list and double-click it, which brings up
  the Edit task window. Set the Priority drop-down to High and click OK. That's all, thanks!
inputs: { task: text }
