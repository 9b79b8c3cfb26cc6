name: Retitle a wiki page
description: Gives a page of the office wiki a new name.
instructions: |
  Start Zim and click {old_name} in the Index on the left. From the File menu pick "Rename or Move Page...".
  Change the Name to {new_name}, make sure "Update the heading of this page" is ticked, and press OK.
  Zim saves by itself.
inputs: { old_name: text, new_name: text }
