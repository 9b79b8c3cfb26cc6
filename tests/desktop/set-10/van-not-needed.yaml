name: van-not-needed
description: Takes a task that is no longer needed off the plan.
instructions: |
  - Open Planner
  - File > Open, and pick {plan}
  - Switch to the Tasks view
  - Select the task {task}
  - Actions > Remove Task
  - File > Save
inputs: { plan: file, task: text }
