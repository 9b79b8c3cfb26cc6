name: tear-out-jottings
description: Removes the page of rough jottings from the meeting notes.
instructions: |
  1. Open {notes} with Xournal++.
  2. The jottings are on the second page, so choose Next Page from the Navigation menu.
  3. Choose Delete Page from the Journal menu.
  4. Save the file.
inputs: { notes: file }
