name: Name an account
description: Puts a person's name on their account in the admin site.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Accounts.
  3. Click {login}.
  4. Enter {given_name} in Given name.
  5. Enter {family_name} in Family name.
  6. Click Save.
inputs:
  login: text
  given_name: text
  family_name: text
key: [login]
