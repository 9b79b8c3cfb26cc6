name: Mark a policy as a draft
description: Puts a draft warning on a line of its own at the top of a text file, in FeatherPad.
instructions: |
  Open {policy} in FeatherPad.
  Go to the very top of the document (Ctrl+Home).
  Type "DRAFT {version} - not for circulation" and hit Enter.
  Save the file.
inputs:
  policy: file
  version: text
