name: Report issue
description: Reports an issue in the tracker and returns its number.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Raise a ticket.
  3. Enter {subject} in Subject.
  4. Choose {priority} in Priority.
  5. Click Submit New Entry.
  6. Read the issue number as issue_number.
inputs:
  subject: text
  priority: text
outputs:
  issue_number: text
key: [subject]
