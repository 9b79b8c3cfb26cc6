name: Note a supplier's phone number
description: Looks up a supplier's phone number in DB Browser for SQLite and saves it in a note in Mousepad.
instructions: |
  1. Open Mousepad and type "Please ring " in the blank page.
  2. Open DB Browser for SQLite and open the database {database}.
  3. On the Browse Data tab, pick suppliers from the Table list.
  4. Click the phone cell in the row for {supplier} and press Ctrl+C.
  5. Switch back to Mousepad and press Ctrl+V.
  6. Press Ctrl+S, enter {note} in Name, and click Save.
inputs:
  database: text
  supplier: text
  note: text
access:
  apps: [mousepad, sqlitebrowser]
