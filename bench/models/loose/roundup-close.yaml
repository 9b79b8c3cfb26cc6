name: Close fixed issues
description: Resolves an issue that was fixed, and returns its number.
instructions: |
  I hear that {problem} has been dealt with. Find its issue in the tracker at SITE_URL and mark it resolved,
  with {fix} as a note, unless it's assigned to dana, who likes to close her own and wants them left
  untouched. Give me the issue's number either way.
inputs:
  problem: text
  fix: text
outputs:
  issue_number: text
key: [problem]
