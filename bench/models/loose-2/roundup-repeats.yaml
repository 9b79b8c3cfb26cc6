name: Log calls without duplicates
description: Adds a call to the issue that it is about, or to a new one, and returns the issue's number.
instructions: |
  Someone rang the help desk to say: {call} If the tracker at SITE_URL already has that very problem, just
  add their words to it as a note; if not, open it as a bug called {title}, with their words as the note.
  I need the issue number to give them.
inputs:
  call: text
  title: text
outputs:
  issue_number: text
key: [call]
