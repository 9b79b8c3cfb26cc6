name: Reopen issues
description: Reopens a resolved issue that has come back, and returns its number.
instructions: |
  We have trouble with {problem} again. If its issue in the tracker at SITE_URL was marked resolved, put it
  back in progress with {details} as a note, and change its priority only if the sheet gives one; if it's
  still open, don't touch it. I need the issue's number regardless.
inputs:
  problem: text
  details: text
  priority: { type: text, required: false }
outputs:
  issue_number: text
key: [problem]
