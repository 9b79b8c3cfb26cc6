name: Label the order sheet
description: Names a Gnumeric sheet after its month.
instructions: |
  Open {workbook} in Gnumeric, then go Edit > Sheet > Rename. Give it {month} as the New Name and click OK.
  Don't forget to save with Ctrl+S afterwards.
inputs: { workbook: file, month: text }
key: [workbook]
