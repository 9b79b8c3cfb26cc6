name: Open follow-up issues
description: Opens an issue that follows from an earlier one, and returns its number.
instructions: |
  The trouble with {earlier} has thrown up another job, {title}. Open that in the tracker at SITE_URL with
  the same priority as the earlier issue, and give it to the same person unless the sheet names someone
  else. It needs no note, the earlier one stays as it is, and I need the new number.
inputs:
  earlier: text
  title: text
  assignee: { type: text, required: false }
outputs:
  issue_number: text
key: [title]
