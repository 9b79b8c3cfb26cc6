name: Move the rota on a day
description: Drops the first day of the rota and adds a new last day, in Mousepad.
instructions: |
  1. Bring up {rota} in Mousepad.
  2. With the cursor on the top line, choose Delete Line from the Edit menu.
  3. Jump to the very end (Ctrl+End) and type {cover}.
  4. Save your changes.
inputs:
  rota: text
  cover: text
access:
  apps: [mousepad]
