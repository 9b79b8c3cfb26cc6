name: quote-accepted
description: Moves a quote to the accepted ones and renames it.
instructions: |
  - Open Thunar and go into Documents, then Quotes.
  - Click {quote} once and choose Edit > Cut.
  - Go up one folder and open Accepted.
  - Paste the file there.
  - Select {quote}, press F2, replace the whole name with {new_name} and click Rename.
inputs:
  quote: text
  new_name: text
