name: topic-renamed
description: Gives a topic in the office manual a new name.
instructions: |
  Open {manual} in CherryTree and click {topic} in the list down the left. Choose Tree > Change Node Properties,
  change the Node Name to {new_name} and press OK. Save the file when you're done.
inputs:
  manual: file
  topic: text
  new_name: text
