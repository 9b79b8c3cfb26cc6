name: Replied twice
description: Takes repeated names out of the list of replies.
instructions: |
  Open KWrite
  Open {replies}
  Select everything (Ctrl+A)
  Tools > Scripts > Editing > Remove Duplicates and Sort Selected Text Alphabetically
  Click Save
inputs: { replies: file }
