name: Close the year
description: Adds the year to a folder's name.
instructions: |
  Open PCManFM-Qt and go into the Documents folder.
  Select the {folder} folder (don't open it) and press F2.
  Type "{folder} {year}" over the old name, then press Enter.
inputs: { folder: text, year: text }
