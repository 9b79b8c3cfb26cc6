name: Find issues an owner
description: Assigns an issue that nobody has, and returns who has it.
instructions: |
  Make sure somebody has the issue about {subject} in the tracker at SITE_URL. Anything to do with the
  building goes to dana, computers to clerk and money to admin, but never take an issue off someone who
  already has it, and don't add a note. Tell me who has it in the end.
inputs:
  subject: text
outputs:
  owner: text
key: [subject]
