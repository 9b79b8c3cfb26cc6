name: hide-home-numbers
description: Hides the home phone numbers before the leave sheet goes round.
instructions: |
  * Open {leave_sheet} in Gnumeric.
  * Click cell B1 (the Home phone heading).
  * Choose Format > Column > Hide.
  * Save the workbook.
inputs: { leave_sheet: file }
