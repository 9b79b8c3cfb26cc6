name: Remove a contact who has left
description: Takes a person out of Osmo's address book.
instructions: |
  In Osmo, switch to the Contacts tab.
  Select the person whose last name is {surname}.
  Click Remove contact and confirm with Yes.
inputs:
  surname: text
