name: Correct a stock count
description: Changes the quantity of one part in the stock database, in DB Browser for SQLite.
instructions: |
  1. Open DB Browser for SQLite.
  2. Click Open Database and open {path}.
  3. Go to the Browse Data tab and choose parts in the Table drop-down.
  4. In the row for {part}, double-click the quantity cell.
  5. In the Edit Database Cell panel, replace the number with {quantity} and click Apply.
  6. Click Write Changes.
inputs:
  path: text
  part: text
  quantity: number
access:
  apps: [sqlitebrowser]
