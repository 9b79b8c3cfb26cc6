name: Set up starters like a colleague
description: Gives a starter a wiki account with a colleague's groups, and returns the login name.
instructions: |
  {name} starts on Monday and needs an account on the wiki, SITE_URL, with {first_password} as the password.
  Our logins are whatever comes before the @ in the person's address, here {email}. Give them the same
  groups as {colleague}, except that newcomers never get admin, and send me the login.
inputs:
  name: text
  email: text
  first_password: { type: text, sensitive: true }
  colleague: text
outputs:
  login: text
key: [email]
