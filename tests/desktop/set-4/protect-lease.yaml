name: Make a signed document read-only
description: Protects a file in Documents from changes, in Thunar.
instructions: |
  1. Open Thunar and go into Documents.
  2. Right-click {document} and pick Properties.
  3. Open the Permissions tab.
  4. Change the first Access drop-down, the one under Owner, to Read only.
  5. Close the Properties window.
inputs:
  document: text
