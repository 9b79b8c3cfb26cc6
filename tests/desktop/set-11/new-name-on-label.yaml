name: Put a new name on the label
description: Changes the firm's name on the address label in gLabels.
instructions: |
  1. Open {label} in gLabels.
  2. Choose Edit > Select All. The label's wording appears on the Text tab at the right.
  3. Replace the wording in that box with {firm}.
  4. Click the Save button.
inputs:
  label: file
  firm: text
key: [label, firm]
