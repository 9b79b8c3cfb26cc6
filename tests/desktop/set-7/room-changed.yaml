name: Room changed
description: Moves every course in the timetable from one room to another.
instructions: |
  1. Open gedit.
  2. Click Open and open {timetable}.
  3. From the menu button (three lines, top right) choose Find and Replace.
  4. Find: {old_room}
  5. Replace with: {new_room}
  6. Click Replace All, then Close.
  7. Click Save.
inputs: { timetable: file, old_room: text, new_room: text }
