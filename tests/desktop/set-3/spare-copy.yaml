name: Keep a spare copy
description: Duplicates a document in Thunar before it is edited.
instructions: |
  Start Thunar. Go to Documents. Select {document}. Edit menu, Duplicate.
inputs:
  document: text
access:
  apps: [thunar]
