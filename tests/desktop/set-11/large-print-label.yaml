name: Make a large-print label
description: Saves a copy of a gLabels address label with bigger lettering.
instructions: |
  Launch gLabels and use File > Open to load {label}.
  Pick Select All from the Edit menu.
  Under Text object properties, switch to the Style tab, change Size to {size} and press Tab.
  Use File > Save As to save it in Documents under the name {copy_name}.
inputs:
  label: file
  size: number
  copy_name: text
key: [copy_name]
