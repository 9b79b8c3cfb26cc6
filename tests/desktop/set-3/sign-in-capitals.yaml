name: Make a sign in capitals
description: Saves an upper-case copy of a sign in FeatherPad.
instructions: |
  Please open {sign} in FeatherPad, select everything, and use Edit > To Upper Case. Don't save over the
  original. Use File > Save As and save it as {copy}. Thanks!
inputs:
  sign: text
  copy: text
access:
  apps: [featherpad]
