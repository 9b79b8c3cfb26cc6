name: Report issue
description: Reports an issue in the tracker and returns its number.
instructions: |
  1. Open SITE_URL and sign in.
  2. Under Issues, click Create New.
  3. Enter {title} in Title.
  4. Choose {severity} in Severity.
  5. Choose {owner} in Owner.
  6. Enter {description} in Description.
  7. Click Submit New Entry.
  8. Read the issue number as issue_number.
inputs:
  title: text
  severity: text
  owner: text
  description: text
outputs:
  issue_number: text
key: [title]
