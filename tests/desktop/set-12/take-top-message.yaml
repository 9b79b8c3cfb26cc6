name: Take the top message
description: Returns the oldest message in a text file and removes it, in KWrite.
instructions: |
  Open {messages} in KWrite. Note down the first line as message.
  Press Ctrl+Home to get to the top, then Ctrl+K to remove that line. Click Save on the toolbar.
inputs: { messages: file }
outputs: { message: text }
key: [messages]
