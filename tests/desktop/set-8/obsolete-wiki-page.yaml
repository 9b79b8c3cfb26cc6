name: Obsolete wiki page
description: Removes a page that the office wiki no longer needs.
instructions: |
  Zim: open it, click {page} in the Index, then File > Delete Page. Click OK when it asks about moving the page to trash.
inputs: { page: text }
