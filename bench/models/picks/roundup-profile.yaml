name: Update own details
description: Updates the signed-in person's details in the tracker.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click My profile.
  3. Enter {extension} in Telephone.
  4. Enter {employer} in Employer.
  5. Enter {email} in E-mail address.
  6. Click Submit Changes.
inputs:
  extension: text
  employer: text
  email: text
key: [extension]
