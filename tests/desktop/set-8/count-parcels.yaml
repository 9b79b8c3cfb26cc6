name: Count parcels
description: Finds how many parcels are waiting for a department.
instructions: |
  - Open DB Browser for SQLite
  - Click Open Database and choose {register}
  - Switch to the Execute SQL tab
  - Type this in the editor: select count(*) from parcels where department = '{department}';
  - Press Ctrl+Return to run it
  - Read the number under count(*) in the results as waiting
inputs: { register: file, department: text }
outputs: { waiting: number }
