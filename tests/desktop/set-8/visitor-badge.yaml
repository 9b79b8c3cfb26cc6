name: Visitor badge
description: Writes the wording for a visitor badge.
instructions: |
  Open L3afpad; it starts with an empty page. On the first line type "Visitor: {visitor}" and on the
  second line "Here to see: {host}". Go to File > Save As, pick Documents on the left, give it the
  name {file_name} and click the Save As button. Reception will print it.
inputs: { visitor: text, host: text, file_name: text }
