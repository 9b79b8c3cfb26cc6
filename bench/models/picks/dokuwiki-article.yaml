name: Write wiki page
description: Writes a new page in the staff wiki.
instructions: |
  1. Open SITE_URLdoku.php?id={page} and log in.
  2. Click Start this article.
  3. Type {text} in the editor.
  4. Enter {reason} in Reason for the change.
  5. Click Save.
inputs:
  page: text
  text: text
  reason: text
key: [page]
