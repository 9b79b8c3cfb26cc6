name: rewrite-topic
description: Replaces what the office manual says on a topic, and reports what it said before.
instructions: |
  - In CherryTree, open the manual, {manual}.
  - Select {topic} in the tree on the left.
  - Read the text on the page as old_wording.
  - Click in the page, select all the text and type {wording} over it.
  - Press Ctrl+S.
inputs:
  manual: file
  topic: text
  wording: text
outputs:
  old_wording: text
