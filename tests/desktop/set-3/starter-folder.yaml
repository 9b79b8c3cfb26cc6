name: Set up a folder for a new starter
description: Makes a staff folder with an empty checklist in PCManFM-Qt.
instructions: |
  1. Launch PCManFM-Qt.
  2. Go into Documents and then into Staff.
  3. Choose File > Create New > Folder, name it {starter} and click OK.
  4. Open the {starter} folder.
  5. Choose File > Create New > Blank File, name it checklist.txt and click OK.
inputs:
  starter: text
access:
  apps: [pcmanfm-qt]
