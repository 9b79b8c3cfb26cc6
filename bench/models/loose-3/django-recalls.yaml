name: Act on recalls
description: Takes a recalled part out of stock, and returns whom to contact about it.
instructions: |
  There's a recall on any {code} that reached us before {cutoff}. If ours did, going by the stock admin at
  SITE_URL, it mustn't show as in stock, and {warning} goes on a new line after any notes it has; don't
  touch the quantity, or a part that came later. I'll want its contact address whichever it is.
inputs:
  code: text
  cutoff: date
  warning: text
outputs:
  contact: text
key: [code]
