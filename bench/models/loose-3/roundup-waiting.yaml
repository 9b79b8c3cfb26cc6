name: Sort out stalled issues
description: Sets an issue's status from what its note says, and returns who has it.
instructions: |
  Read what's been written on the issue about {subject} in the tracker, SITE_URL. If we're stuck until
  someone outside the firm does something, it should be deferred, and if one of us is working on it, in
  progress. Add no note of your own, and tell me who it's assigned to.
inputs:
  subject: text
outputs:
  assignee: text
key: [subject]
