name: Clear away a finished note
description: Deletes a note that is no longer needed from Gnote.
instructions: |
  In Gnote, right-click {title} in the list of notes and choose Delete. It asks if you really want to delete it. Click Delete.
inputs:
  title: text
