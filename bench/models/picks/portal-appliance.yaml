name: File warranty claim
description: Files a warranty claim in the partner portal and returns its number.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click More.
  3. Click Warranty.
  4. Click New claim.
  5. Enter {serial_number} in Serial number.
  6. Choose {appliance} in Appliance.
  7. Enter {bought_on} in Bought on.
  8. Enter {amount} in Amount.
  9. Enter {customer_name} in Customer name.
  10. Enter {customer_email} in Customer email.
  11. Choose {resolution} in Resolution.
  12. Enter {remarks} in Remarks.
  13. Click Submit.
  14. Read the claim number as claim_number.
inputs:
  serial_number: text
  appliance: text
  bought_on: date
  amount: number
  customer_name: text
  customer_email: text
  resolution: text
  remarks: text
outputs:
  claim_number: text
key: [serial_number]
