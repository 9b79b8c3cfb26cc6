name: Complete staff accounts
description: Fills in a user's name and email address from their email signature.
instructions: |
  The user {login} in the admin at SITE_URL was set up in a hurry, with no name or email. Fill those in from
  how they sign their messages, which is: {signature} Leave out titles and letters after the name, and
  don't change what they're allowed to do.
inputs:
  login: text
  signature: text
key: [login]
