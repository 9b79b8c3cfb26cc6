name: Register a parking permit
description: Adds a record to the parking register in DB Browser for SQLite.
instructions: |
  1. Open {register} in DB Browser for SQLite.
  2. Go to the Browse Data tab.
  3. Click the "Insert a new record in the current table" button. A row of NULLs appears at the bottom.
  4. In the last row, set holder to {holder}, registration to {registration} and bay to {bay}.
  5. Click Write Changes.
inputs:
  register: file
  holder: text
  registration: text
  bay: text
