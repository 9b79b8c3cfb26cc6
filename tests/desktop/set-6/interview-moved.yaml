name: Change an interview date
description: Changes the date all through an invitation letter in AbiWord.
instructions: |
  Open {letter} in AbiWord and go to Edit > Replace. Put {old_date} in "Find what" and {new_date} in "Replace with",
  then click Replace All. AbiWord tells you how many replacements it made, just click OK. Close the Replace box and
  save the letter.
inputs:
  letter: file
  old_date: text
  new_date: text
