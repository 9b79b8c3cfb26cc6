name: Work out a catering quote
description: Puts the number of guests in the quote sheet in Gnumeric and returns the total.
instructions: |
  Open {workbook} with Gnumeric.
  Change cell B2 (Guests) to {guests} and hit Enter.
  The Total in B4 updates by itself. Note it down as total.
  Save.
inputs:
  workbook: text
  guests: text
outputs:
  total: number
access:
  apps: [gnumeric]
