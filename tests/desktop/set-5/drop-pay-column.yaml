name: Staff list without pay
description: Saves a copy of the staff list that has no salaries.
instructions: |
  * Open Gnumeric
  * Open the file {staff_list}
  * Click on cell B1, which says Salary
  * Edit > Delete > Columns
  * File > Save As (not Save, we need to keep the original)
  * Overwrite the whole Name with {copy_name} and click Save
inputs: { staff_list: file, copy_name: text }
