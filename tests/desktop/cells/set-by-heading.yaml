name: Set by heading
description: Changes a part's quantity.
instructions: |
  Open {stock} in Gnumeric.
  In the row for {part}, set Quantity to {quantity}.
  Save it.
inputs: { stock: file, part: text, quantity: number }
