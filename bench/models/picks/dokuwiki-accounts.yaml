name: Add wiki user
description: Gives a new colleague an account in the staff wiki.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Admin.
  3. Click Manage accounts.
  4. Under Add user, enter {user} in User.
  5. Enter {password} in Password.
  6. Enter {password} in Repeat password.
  7. Enter {real_name} in Real Name.
  8. Enter {email} in Email.
  9. Enter {teams} in Teams.
  10. Click Add.
inputs:
  user: text
  password: { type: text, sensitive: true }
  real_name: text
  email: text
  teams: text
key: [user]
