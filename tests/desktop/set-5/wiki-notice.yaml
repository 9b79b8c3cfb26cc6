name: Wiki notice
description: Puts a notice at the foot of a wiki page.
instructions: |
  - open Zim
  - in the Index, click {page}
  - click in the page text, then Ctrl+End to get to the empty line at the bottom
  - type {notice}
  - Ctrl+S
inputs: { page: text, notice: text }
