name: centre-the-notice
description: Centres the wording of a notice.
instructions: |
  Open the notice {notice} in AbiWord. Select all of the text and press Ctrl+E to centre it. Save the document
  when you're done.
inputs: { notice: file }
