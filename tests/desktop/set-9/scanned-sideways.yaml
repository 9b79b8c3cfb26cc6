name: scanned-sideways
description: Turns a sideways scan the right way up.
instructions: |
  Open {scan} in PDF Arranger. Press Ctrl+A to select all the pages, then right-click the first page and pick
  Rotate Right. Use Save As (Shift+Ctrl+S) to save it in the same folder under the name {new_name}.
inputs:
  scan: file
  new_name: text
