name: Book course places
description: Adds a person to a course that has room, and returns the day it is held.
instructions: |
  {person} would like to learn {wish}. Find the right course from the front page of the wiki, SITE_URL, and
  put their name at the end of its list, the same way as the others, unless all its places are taken.
  Whichever happens, tell me which day of the week it's on.
inputs:
  person: text
  wish: text
outputs:
  day: text
key: [person, wish]
