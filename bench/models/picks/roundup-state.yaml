name: Move issue on
description: Changes how far along an issue is in the tracker.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click List every ticket.
  3. Click {title}.
  4. Choose {stage} in Stage.
  5. Click Save.
inputs:
  title: text
  stage: text
key: [title]
