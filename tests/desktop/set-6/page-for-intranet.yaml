name: Export a handbook page
description: Exports one page of the FeatherNotes handbook as HTML, for the intranet.
instructions: |
  Open {handbook} in FeatherNotes and click {page} in the tree. From the File menu choose Export HTML. Select
  "Current node", enter {target} as the Output file and click OK.
inputs:
  handbook: file
  page: text
  target: text
