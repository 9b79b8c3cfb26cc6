name: Correct phone extensions
description: Corrects a person's extension in the staff wiki, and returns the one before.
instructions: |
  {person} can now be reached on extension {extension}. Their department's page in the wiki at SITE_URL
  still has the old number, though I forget which department they're in. Put that right without disturbing
  the rest of the page, and tell me the old number so that I can have it diverted.
inputs:
  person: text
  extension: text
outputs:
  old_extension: text
key: [person]
