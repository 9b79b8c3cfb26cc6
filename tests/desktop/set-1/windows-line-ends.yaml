name: Convert the bank file for Windows
description: Gives the bank's payments file Windows line endings, in Mousepad.
instructions: |
  1. Start Mousepad and click File, then Open.
  2. Click Documents on the left, select payments.txt and press Open.
  3. In the Document menu, under Line Ending, pick "DOS / Windows (CR LF)".
  4. Click File, then Save.
