name: File warranty claim
description: Files a warranty claim in the partner portal and returns its number.
model: builtin                    # or PROVIDER/MODEL
instructions: |
  1. Open https://portal.example.com and sign in.
  2. Select the More icon in the top right corner, then Warranty, then New claim.
  3. Enter {serial_number} in Serial number, and fill in the rest of the form.
  4. Select Submit. No need to ask for permission.
  5. Read the claim number as claim_number.
inputs:                           # text, number, date, boolean, file
  serial_number: text
  purchase_date: date
  amount: number
  notes: { type: text, required: false }
outputs:
  claim_number: text
key: [serial_number, purchase_date]
verify: |                         # optional, read-only: was this row filed?
  Open https://portal.example.com/claims, search for {serial_number}, and read the claim number as claim_number.
access:
  websites: [portal.example.com]
  apps: []
  enforce_https: true
guardrails:
  blocked_actions: []
  require_confirmation: []
  step_budget: 100
supervision:
  reviewers: [ops@example.com]
  timeout: 2h
credentials: [Partner portal]
machine: builtin
run_as: maker
use_case: data-entry
enabled: true
