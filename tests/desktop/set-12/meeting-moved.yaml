name: Change a meeting's room
description: Replaces the room on an agenda in gedit and returns the line that names the chair.
instructions: |
  Please open {agenda} in gedit and press Ctrl+H to get Find and Replace.
  Put {old_room} in Find and {new_room} in Replace with, and click Replace All.
  Close that box and save the file.
  Lastly, give me the line that begins with "Chair" as chair.
inputs: { agenda: file, old_room: text, new_room: text }
outputs: { chair: text }
key: [agenda]
