name: Slot an item into the agenda
description: Inserts a new item at a given line of the meeting agenda in Pluma.
instructions: |
  1. Open {agenda} in Pluma.
  2. From the Search menu pick Go to Line, type {line_number} and hit Enter.
  3. Type {item}, then press Enter so that the old item drops down a line.
  4. Save.
inputs:
  agenda: file
  line_number: number
  item: text
