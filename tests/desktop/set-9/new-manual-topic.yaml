name: new-manual-topic
description: Adds a topic to the office manual.
instructions: |
  1. Start CherryTree.
  2. Go to File > Open File and open {manual}.
  3. From the Tree menu choose Add Node.
  4. Put {topic} in the Node Name box and click OK.
  5. Type {wording} on the empty page on the right.
  6. Save with File > Save.
inputs:
  manual: file
  topic: text
  wording: text
