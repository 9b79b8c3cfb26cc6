name: Split a bill between departments
description: Divides a bill in Galculator and writes the share in a note in Mousepad.
instructions: |
  First open Galculator, type {bill}/{departments} and press Enter. Read the answer as share.
  Then open Mousepad, type "Each department pays {share}" and save it as {note}.
inputs:
  bill: text
  departments: text
  note: text
outputs:
  share: number
access:
  apps: [galculator, mousepad]
