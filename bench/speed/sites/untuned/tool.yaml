name: Post invoice
description: Posts a supplier's invoice to the purchase ledger and returns its voucher number.
instructions: |
  1. Open SITE_URL.
  2. Click "Record an invoice".
  3. Choose {department} in Department.
  4. Fill in the rest of the form.
  5. Click Post invoice.
  6. Read the voucher number as voucher_number.
inputs:
  supplier: text
  invoice_number: text
  due_date: date
  net_amount: number
  department: text
  cost_centre: text
outputs:
  voucher_number: text
key: [invoice_number]
