name: Rewrite a desk note
description: Replaces the words of one note in a FeatherNotes file.
instructions: |
  * Open {notes} in FeatherNotes.
  * Pick {topic} from the list on the left.
  * Click in the note on the right, select all of its text and type {wording} over it.
  * File > Save.
inputs: { notes: file, topic: text, wording: text }
key: [topic]
