name: overdue-reminder
description: Fills in the reminder letter for an overdue invoice.
instructions: |
  1. Open the template {template} in Pluma.
  2. Choose Search > Replace.
  3. Search for CUSTOMER, replace with {customer}, and click Replace All.
  4. Do the same to replace INVNO with {invoice}.
  5. Close the Replace window.
  6. Use File > Save As to save it in the same folder as {file_name}. Don't save over the template.
inputs: { template: file, customer: text, invoice: text, file_name: text }
