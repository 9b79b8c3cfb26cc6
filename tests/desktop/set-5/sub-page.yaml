name: Add a sub-page
description: Adds a page under a section of the desk notes.
instructions: |
  1. Open FeatherNotes and open {notes}.
  2. Click {section} in the tree on the left.
  3. Tree > Append Child.
  4. Click the "New Node" that has appeared under it.
  5. Tree > Rename Node, type {title} and press Enter.
  6. Click in the empty page on the right and type {wording}
  7. File > Save.
inputs: { notes: file, section: text, title: text, wording: text }
