# Put in your own site, buttons and columns, then run `steadyhand check` on this file.
name: Enter supplier invoice
description: Enters a supplier invoice with its PDF in the accounts system and returns the voucher number.
instructions: |
  1. Open https://accounts.example.com and sign in.
  2. Select Purchases, then New invoice.
  3. Choose {supplier} in Supplier.
  4. Enter {invoice_number} in Invoice number, and fill in the rest of the form.
  5. Attach {document} to Attachment.
  6. Select Submit.
  7. Read the voucher number as voucher_number.

# One for each column of your sheet. A file is a path inside the sheet's folder.
inputs:
  supplier: text
  invoice_number: text
  invoice_date: date
  amount: number
  document: file
outputs:
  voucher_number: text

# What tells one row from another, so that none is filed twice.
key: [supplier, invoice_number]

# How to find out whether a row was filed, if the site's answer is lost.
verify: |
  Open https://accounts.example.com/invoices, search for {invoice_number}, and read the voucher number as voucher_number.

# You are shown each invoice before it is sent. Remove these two lines to go ahead unasked.
guardrails:
  require_confirmation: [submit]
use_case: invoice-processing
