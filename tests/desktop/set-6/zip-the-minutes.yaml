name: Zip a document for sending
description: Makes a new zip file that holds one document, in LXQt File Archiver.
instructions: |
  - Open LXQt File Archiver
  - File > New
  - Double-click the Documents folder
  - Enter {zip_name} as the file name and click Save
  - Edit > Add Files
  - Select {attachment} and click Open
inputs:
  zip_name: text
  attachment: text
