name: sign-off-letter
description: Adds the sender's name and job title to the foot of a letter.
instructions: |
  * Open the letter {letter} in AbiWord.
  * Go to the very end of the letter (Ctrl+End).
  * Start a new line and type {sender}.
  * On the next line type {job_title}.
  * Save the letter.
inputs:
  letter: file
  sender: text
  job_title: text
