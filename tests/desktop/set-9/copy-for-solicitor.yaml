name: copy-for-solicitor
description: Saves a copy of a lease for the solicitor.
instructions: |
  - Open {lease} with qpdfview.
  - File > Save copy...
  - Enter {copy} as the file name, then click Save.
inputs:
  lease: file
  copy: text
