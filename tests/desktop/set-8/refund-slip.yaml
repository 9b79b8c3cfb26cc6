name: Refund slip
description: Takes the fee off a payment and puts the rest on the refund slip.
instructions: |
  1) In MATE Calculator, type {paid}-{fee} and press Enter.
  2) Read the result as refund.
  3) Now start L3afpad and open {slip}.
  4) Press Ctrl+End, which puts you just after "Amount:".
  5) Type a space and then {refund}.
  6) Save with Ctrl+S.
inputs: { paid: number, fee: number, slip: file }
outputs: { refund: number }
