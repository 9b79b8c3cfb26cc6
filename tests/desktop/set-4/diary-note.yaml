name: Put a note in today's diary
description: Writes a reminder against today's date in Osmo's calendar.
instructions: |
  Open Osmo; it comes up on the Calendar tab with today already selected. Click the "Toggle day note panel"
  button on the toolbar and type {reminder} in the Notes area. Then click "Toggle day note panel" again, which
  is what saves it.
inputs:
  reminder: text
