name: Hand out parts
description: Takes what the workshop asks for out of stock, and returns how many it gets.
instructions: |
  The workshop is asking for {wanted} of the {part}. Book them out in the stock admin, SITE_URL, or as many
  as we have if that's fewer, and if it empties the shelf the part is no longer in stock. How many are they
  getting?
inputs:
  part: text
  wanted: number
outputs:
  handed_out: number
key: [part]
