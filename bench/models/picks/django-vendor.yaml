name: Add vendor
description: Adds a company that we buy from to the admin site.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click Vendors.
  3. Click Create vendor.
  4. Enter {company} in Company.
  5. Click Save.
inputs:
  company: text
key: [company]
