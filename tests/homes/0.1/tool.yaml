name: File claim
description: Files a warranty claim in the portal and returns its number.
instructions: |
  Open http://127.0.0.1:32101/new.
  Fill in the form.
  Select Submit.
  Read the claim number as claim_number.
inputs:
  serial_number: text
  amount: number
outputs:
  claim_number: text
key: [serial_number]
