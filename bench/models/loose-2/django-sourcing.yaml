name: Change where parts come from
description: Moves a part to another supplier, and returns the supplier before.
instructions: |
  From now on we buy the {part} from {supplier}, and our contact for it is {contact}. Bring the stock admin
  at SITE_URL up to date, including the price if a new one was agreed. I'd like to know who we were getting
  it from until now.
inputs:
  part: text
  supplier: text
  contact: text
  agreed_price: { type: number, required: false }
outputs:
  former_supplier: text
key: [part]
