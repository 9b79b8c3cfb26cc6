name: Replace wiki page
description: Replaces the text of a page in the staff wiki.
instructions: |
  1. Open SITE_URLdoku.php?id={page} and log in.
  2. Click Modify.
  3. Enter {text} in the editor.
  4. Enter {summary} in Edit summary.
  5. Click Publish.
inputs:
  page: text
  text: text
  summary: text
key: [page]
