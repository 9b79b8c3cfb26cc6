name: File warranty claim
description: Files a warranty claim in the partner portal and returns its number.
instructions: |
  1. Open SITE_URL and sign in.
  2. Select the More icon in the top right corner, then Warranty, then New claim.
  3. Enter {serial_number} in Serial number, and fill in the rest of the form.
  4. Select Submit.
  5. Read the claim number as claim_number.
inputs:
  serial_number: text
  product: text
  purchase_date: date
  amount: number
  customer_name: text
  customer_email: text
  resolution: text
  urgent: boolean
  notes: { type: text, required: false }
outputs:
  claim_number: text
key: [serial_number]
