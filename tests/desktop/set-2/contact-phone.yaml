name: Add a contact's work phone
description: Adds a work phone number to someone in Osmo's address book.
instructions: |
  1. Start Osmo.
  2. Click the Contacts tab and select {last_name} in the list.
  3. Click the Edit contact button.
  4. Scroll down to Phones and enter {phone} in Work phone.
  5. Press OK.
inputs:
  last_name: text
  phone: text
