name: Payment terms
description: Changes the number of days to pay throughout the terms.
instructions: |
  1. Start L3afpad and open {terms} (File > Open).
  2. Search > Replace...
  3. Find what: {old_days}
  4. Replace with: {new_days}
  5. Tick "Replace all at once".
  6. Click Find and Replace.
  7. It tells you how many strings were replaced. Click OK.
  8. File > Save.
inputs: { terms: file, old_days: text, new_days: text }
