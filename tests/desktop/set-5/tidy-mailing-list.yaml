name: Tidy the mailing list
description: Puts every address in the mailing list in small letters.
instructions: |
  Open KWrite.
  File > Open, {mailing_list}.
  Selection > Select All.
  Selection > Capitalization > Lowercase.
  Save.
inputs: { mailing_list: file }
