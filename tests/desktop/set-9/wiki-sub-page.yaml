name: wiki-sub-page
description: Adds a page under an existing page of the office wiki.
instructions: |
  Start Zim and click {page} in the Index. Then choose File > New Sub Page, give {sub_page} as the Page Name and
  click OK. At the bottom of the new page, type {wording}. Finish with Ctrl+S.
inputs:
  page: text
  sub_page: text
  wording: text
