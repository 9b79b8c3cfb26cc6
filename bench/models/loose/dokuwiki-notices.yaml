name: Post notices
description: Adds a notice to the end of a page in the staff wiki.
instructions: |
  Please add {notice} at the bottom of the {page} page of our wiki, SITE_URL, word for word and as a plain
  paragraph of its own. Keep whatever is there already, and start the page if there isn't one yet.
inputs:
  page: text
  notice: text
key: [page, notice]
