name: Add an expense category
description: Adds a category to the shop accounts in HomeBank.
instructions: |
  1. Start HomeBank and open {books}.
  2. From the Manage menu, choose Categories.
  3. Click the + (Add) button under the list.
  4. Type {category} in the "new category" box that appears, and press Enter.
  5. Close the Manage Categories window and save.
inputs:
  books: text
  category: text
access:
  apps: [homebank]
