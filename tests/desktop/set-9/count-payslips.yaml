name: count-payslips
description: Reports how many payslips a zip file holds.
instructions: |
  Open {bundle} in Engrampa. Under the Archive menu, click Properties. Read the figure next to "Number of files" as
  payslips, and then click Close.
inputs:
  bundle: file
outputs:
  payslips: number
