name: Record a stock count
description: Sets how many of a part are left, and takes it off sale.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Parts.
  3. Click {code}.
  4. Enter {units} in Number of units.
  5. Untick Available.
  6. Click Save.
inputs:
  code: text
  units: number
key: [code]
