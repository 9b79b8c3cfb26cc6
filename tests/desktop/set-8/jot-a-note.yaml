name: Jot a note
description: Makes a new note with a title of its own.
instructions: |
  Open Gnote.
  Press Ctrl+N for a new note.
  The words "Describe your new note here." are already highlighted, so just type {wording}
  Press Ctrl+Home and then Shift+End to highlight the title, and type {title} in its place.
  Click the All tab to get back to the list. There is no need to save.
inputs: { title: text, wording: text }
