name: Write a lost property slip
description: Writes a two-line slip in Geany and saves it under its ticket number.
instructions: |
  Open Geany, which starts with an empty page. On the first line write "Item: {item}", and on the next line
  write "Found in: {place}". Then use File > Save As to save it in the Documents folder as {ticket}.txt.
inputs:
  item: text
  place: text
  ticket: text
access:
  apps: [geany]
