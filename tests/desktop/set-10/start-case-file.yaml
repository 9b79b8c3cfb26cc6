name: start-case-file
description: Starts an empty file for a new complaint.
instructions: |
  In PCManFM-Qt, open the Documents folder and then the Complaints folder inside it. Choose File > Create New >
  Blank File, call it {file_name} and click OK.
inputs: { file_name: text }
