name: Make a door notice
description: Types a centred two-line notice in AbiWord and saves it.
instructions: |
  1. Open AbiWord. It starts with a blank page.
  2. Click the Center button on the toolbar.
  3. Type {heading} and press Enter.
  4. Type {message}.
  5. Save it as {file_name} in the Documents folder.
inputs:
  heading: text
  message: text
  file_name: text
