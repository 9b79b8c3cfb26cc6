name: File a document away
description: Moves a document from Documents into one of its folders, in Thunar.
instructions: |
  1. Open Thunar and open the Documents folder.
  2. Click {document} once to select it.
  3. Choose Edit > Cut.
  4. Double-click the {folder} folder.
  5. Press Ctrl+V to paste it there.
inputs:
  document: text
  folder: text
