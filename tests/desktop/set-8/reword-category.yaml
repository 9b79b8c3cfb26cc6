name: Reword a category
description: Gives a spending category a new name.
instructions: |
  1. Open HomeBank, then File > Open and choose {books}.
  2. From the Manage menu choose Categories.
  3. Click {category} in the list.
  4. Click the Edit button (the pencil under the list).
  5. Change the Name to {new_name} and click OK.
  6. Close the Manage Categories window with its Close button.
  7. Save the file.
inputs: { books: file, category: text, new_name: text }
