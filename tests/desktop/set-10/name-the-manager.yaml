name: name-the-manager
description: Records who is running a project.
instructions: |
  1. Start Planner and open {plan}.
  2. From the Project menu choose Edit Project Properties.
  3. Put {manager} in the Manager box and {organization} in the Organization box.
  4. Click Close.
  5. Save the plan.
inputs: { plan: file, manager: text, organization: text }
