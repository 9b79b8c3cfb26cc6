name: Delete a spoilt scan
description: Deletes one file from the Scans folder in PCManFM-Qt.
instructions: |
  Open PCManFM-Qt. Double-click Documents and then double-click Scans. Right-click {scan}, choose Delete, and answer Yes
  when it asks you to confirm.
inputs:
  scan: text
