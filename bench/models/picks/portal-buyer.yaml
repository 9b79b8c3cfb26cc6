name: File warranty claim
description: Files a warranty claim in the partner portal and returns its number.
instructions: |
  1. Open SITE_URL and sign in.
  2. Click More.
  3. Click Warranty.
  4. Click New claim.
  5. Enter {serial_number} in Serial number.
  6. Choose {product} in Product.
  7. Enter {purchase_date} in Purchase date.
  8. Enter {sum} in Sum paid.
  9. Enter {buyer} in Buyer.
  10. Enter {customer_email} in Customer email.
  11. Choose {resolution} in Resolution.
  12. Click Submit.
  13. Read the claim number as claim_number.
inputs:
  serial_number: text
  product: text
  purchase_date: date
  sum: number
  buyer: text
  customer_email: text
  resolution: text
outputs:
  claim_number: text
key: [serial_number]
