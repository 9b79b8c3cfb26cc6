name: Hand over duties
description: Puts a successor's name in place of a leaver's on the cover sheet in Pluma.
instructions: |
  Start Pluma and open {sheet}. Go to Search > Replace. Put {leaver} in "Search for" and {successor} in
  "Replace with". Make sure "Match entire word only" is ticked, otherwise it mangles other words. Click
  Replace All, close the Replace box and save the file.
inputs:
  sheet: file
  leaver: text
  successor: text
