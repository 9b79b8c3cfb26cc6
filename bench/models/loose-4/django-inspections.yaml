name: Act on inspections
description: Marks a repaired part as refurbished, and returns its name.
instructions: |
  Our inspector has looked at {code} and says: {finding} If that means it has been repaired at some point,
  the stock admin at SITE_URL should have it as refurbished and priced at {lower_price}; if not, leave it as
  it is. In both cases I need the part's name for the report.
inputs:
  code: text
  finding: text
  lower_price: number
outputs:
  part_name: text
key: [code]
