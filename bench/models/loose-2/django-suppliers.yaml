name: Keep the supplier list complete
description: Adds a firm to the suppliers unless it is there, and returns its name on the list.
instructions: |
  Accounts have had an invoice from {firm}, so they ought to be among our suppliers at SITE_URL. Accounts
  are careless with spelling, so only add them if the same firm isn't there already in some form, and don't
  rename anyone. Tell me exactly what they're called on our list.
inputs:
  firm: text
outputs:
  listed_as: text
key: [firm]
