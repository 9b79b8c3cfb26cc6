name: Escalate issues that are chased
description: Raises an issue's priority by one step, and returns who has it.
instructions: |
  People keep chasing me about {subject}. Move its issue in the tracker at SITE_URL up one step in priority,
  unless it's already at the top, and don't add a note or change anything else. Who is it assigned to?
inputs:
  subject: text
outputs:
  assignee: text
key: [subject]
