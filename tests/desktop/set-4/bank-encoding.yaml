name: Save the payee list for the bank
description: Saves a copy of the payee list from Pluma in the encoding that the bank accepts.
instructions: |
  The bank's site can't cope with accents in our usual files, so it needs its own copy.
  Open {payees} with Pluma and choose File > Save As.
  Change the name to {upload_name}, leaving the folder as it is.
  At the bottom, set Character Encoding to Western (ISO-8859-15).
  Click Save.
inputs:
  payees: file
  upload_name: text
