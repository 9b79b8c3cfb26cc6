name: Strike off finished chores
description: Removes a finished chore from a list in the staff wiki, and returns how many are left.
instructions: |
  I'm told that {done}, so that can come off the to-do list on the {page} page of the wiki at SITE_URL.
  Delete just that item, and if it isn't on the list, don't edit the page. How many things are left to do
  there?
inputs:
  page: text
  done: text
outputs:
  items_left: number
key: [page, done]
