name: Who to call
description: Looks up the contractor for a piece of equipment.
instructions: |
  Something broken? Open FeatherNotes, then File > Open and choose {notes}. Click {equipment} in the tree on
  the left. The page on the right has just one line, the firm and its number: read the text of that page as contractor.
inputs: { notes: file, equipment: text }
outputs: { contractor: text }
