name: Log reports
description: Logs a colleague's report in the tracker, and returns the issue's number.
instructions: |
  Log this in the tracker at SITE_URL, with {report} as its note, and give me the issue number. It's
  critical if people can't work at all, a bug if something is broken but they can get by, and a wish if
  nothing is broken. Assign it only if the sheet names someone.
inputs:
  title: text
  report: text
  assignee: { type: text, required: false }
outputs:
  issue_number: text
key: [title]
