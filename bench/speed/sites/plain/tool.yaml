name: Register visitor
description: Registers a visitor and returns the registration number.
instructions: |
  1. Open SITE_URL.
  2. Fill in the form.
  3. Click Submit.
  4. Read the registration number as registration_number.
inputs:
  badge: text
  first_name: text
  last_name: text
  email: text
  phone: text
  company: text
  street: text
  town: text
  country: text
  ticket: text
  lunch: boolean
  remarks: text
outputs:
  registration_number: text
key: [badge]
