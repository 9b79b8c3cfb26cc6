name: Call back sooner
description: Moves the third caller up to second on the call-back list.
instructions: |
  - Start Mousepad and open {callbacks}.
  - The cursor starts on the first line. Press the Down arrow twice to reach the third.
  - Choose Edit > Move > Line Up.
  - Save the file.
inputs: { callbacks: file }
