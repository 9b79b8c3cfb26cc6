name: Add a late receipt to a claim
description: Adds one more receipt to a zipped expense claim with LXQt File Archiver.
instructions: |
  Open LXQt File Archiver and press Ctrl+O. Go into the Documents folder and double-click {zip_name}.
  Once its contents are showing, use Add Files on the Edit menu, pick {receipt} and press the Open button.
  There is nothing to save, as the zip is updated straight away.
inputs:
  zip_name: text
  receipt: text
