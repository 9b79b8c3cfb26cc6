name: Add people to wiki groups
description: Adds a person to a group in the staff wiki, and returns their login name.
instructions: |
  {person} is joining {team}, so their account on the wiki at SITE_URL needs to be in that group, if it
  isn't already. They keep the groups they have. Tell me their login name.
inputs:
  person: text
  team: text
outputs:
  login: text
key: [person, team]
