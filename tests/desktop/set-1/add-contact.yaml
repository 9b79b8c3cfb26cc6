name: Add a contact
description: Adds a person to the address book in Osmo.
instructions: |
  Open Osmo, click Contacts and then New contact. Enter {first_name} as the first name and {last_name} as
  the last name. Scroll down to the Work section and put {organization} in Organization. Click OK to finish.
inputs:
  first_name: text
  last_name: text
  organization: text
