name: attach-receipts
description: Joins an expense claim and its receipts into one PDF.
instructions: |
  Start PDF Arranger and open the claim form, {claim}.
  Open the menu (the button with three lines) and click Import.
  Choose {receipts} and click Open. The receipts go in after the form.
  Open the menu again and click Save As.
  Call the file {joined_name} and click Save.
inputs:
  claim: file
  receipts: file
  joined_name: text
