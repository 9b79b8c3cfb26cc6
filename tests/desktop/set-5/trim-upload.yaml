name: Trim the meter readings
description: Removes the spaces at the ends of lines before an upload.
instructions: |
  Geany: open {readings}.
  Document menu, Strip Trailing Spaces.
  File menu, Save.
inputs: { readings: file }
