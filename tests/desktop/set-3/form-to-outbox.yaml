name: Put a form in the outbox
description: Copies a blank form to the Outbox folder in PCManFM-Qt.
instructions: |
  Open PCManFM-Qt and double-click Documents. Click once on {form} and copy it with Ctrl+C. Now double-click
  the Outbox folder and paste it there with Ctrl+V. The original should stay where it is.
inputs:
  form: text
access:
  apps: [pcmanfm-qt]
