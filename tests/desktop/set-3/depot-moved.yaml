name: Change the depot in a letter
description: Replaces the name of a town throughout a letter, in Geany.
instructions: |
  1. Open {letter} in Geany.
  2. Go to Search > Replace.
  3. Enter {old_town} in "Search for" and {new_town} in "Replace with".
  4. Expand "Replace All" and click "In Document". The dialog closes by itself.
  5. Save the file.
inputs:
  letter: text
  old_town: text
  new_town: text
access:
  apps: [geany]
