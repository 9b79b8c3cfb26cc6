name: Type a sign in capitals
description: Types a notice in Mousepad and saves it in capital letters.
instructions: |
  Start Mousepad and type out {notice}. Highlight the lot with Ctrl+A, then use Edit > Convert > To Uppercase.
  Save the document as {file_name}.
inputs: { notice: text, file_name: text }
key: [file_name]
