name: Assign a locker
description: Writes a name beside a free locker.
instructions: |
  - In gedit, open {locker_list}
  - Each locker is on the line with its own number, so use Go to Line in the top-right menu, type {locker} and press Enter
  - Press End
  - Type a space and then {person}
  - Save
inputs: { locker_list: file, locker: number, person: text }
