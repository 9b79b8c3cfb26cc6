name: List new parts
description: Puts a part that has just arrived on the stock list.
instructions: |
  Put this part on the stock list at SITE_URL for me. The warehouse describes its state in their own words,
  so pick whichever condition fits best, but don't copy their words anywhere. If there's a remark, it goes
  in the notes.
inputs:
  code: text
  name: text
  quantity: number
  unit_price: number
  received_on: date
  state: text
  supplier: text
  contact_email: text
  remark: { type: text, required: false }
key: [code]
