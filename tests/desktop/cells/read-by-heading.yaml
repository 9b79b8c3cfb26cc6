name: Read by heading
description: Looks up where a part is kept.
instructions: |
  Open {stock} in Gnumeric.
  Read the Shelf in the row for {part} as shelf.
inputs: { stock: file, part: text }
outputs: { shelf: text }
