# Put in your own site, buttons and columns, then run `steadyhand check` on this file.
name: Add customer
description: Adds a customer to the sales portal and returns the new customer number.
instructions: |
  1. Open https://portal.example.com and sign in.
  2. Select Customers, then New customer.
  3. Enter {company_name} in Company name, and fill in the rest of the form.
  4. Select Save.
  5. Read the customer number as customer_number.

# One for each column of your sheet: text, number, date, boolean or file.
inputs:
  company_name: text
  email: text
  start_date: date
  phone: { type: text, required: false }
outputs:
  customer_number: text

# What tells one row from another, so that none is filed twice.
key: [email]
use_case: data-entry
