name: Take people off projects
description: Takes a person out of a project's group, and returns their email address.
instructions: |
  {person} has finished working on {project}, and should come out of the group that goes with it, if they
  were ever put in. The projects page of the wiki at SITE_URL says which group that is. Leave the rest of
  their access alone, and give me their email address for a thank-you.
inputs:
  person: text
  project: text
outputs:
  email: text
key: [person, project]
