name: Shift handover
description: Leaves a note for whoever is on next.
instructions: |
  Start gedit, which comes up with a blank page. On the first line put "For {colleague}", and on the line
  under it put {message}
  Hit the Save button at the top, pick Documents on the left, change the Name to {file_name} and click Save.
inputs: { colleague: text, message: text, file_name: text }
