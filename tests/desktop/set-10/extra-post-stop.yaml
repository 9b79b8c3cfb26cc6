name: extra-post-stop
description: Adds a department to the post round.
instructions: |
  Open {round} in KWrite.
  Press Ctrl+G, enter {line} in the Line box at the bottom and press Enter.
  Type {department} and press Enter, so that it has a line to itself.
  Save the file.
inputs: { round: file, line: number, department: text }
