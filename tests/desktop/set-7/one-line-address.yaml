name: One-line address
description: Runs an address together on one line for the courier's form.
instructions: |
  KWrite - open {address}
  Selection > Select All
  Selection > Join Lines
  Save
inputs: { address: file }
