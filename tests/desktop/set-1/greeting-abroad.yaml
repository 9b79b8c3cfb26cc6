name: Write a greeting for an overseas customer
description: Saves a greeting in the customer's own language as a text file, in FeatherPad.
instructions: |
  Launch FeatherPad and write {greeting} in the empty document. Choose File > Save As, go into the
  Documents folder, change the file name to {file_name} and click Save.
inputs:
  greeting: text
  file_name: text
