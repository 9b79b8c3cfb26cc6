name: bookmark-clause
description: Bookmarks a page of a lease.
instructions: |
  1) Launch qpdfview and open {lease}.
  2) In the Edit menu, click Jump to page. Enter {page} and click OK.
  3) Go to Bookmarks > Add bookmark.
  4) Replace what is in the Label box with {label} and click OK.
  5) Close the program with File > Exit.
inputs:
  lease: file
  page: number
  label: text
