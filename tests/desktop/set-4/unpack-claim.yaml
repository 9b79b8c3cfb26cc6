name: Unpack an expense claim
description: Extracts a zipped expense claim into a folder in Documents with LXQt File Archiver.
instructions: |
  1. Start LXQt File Archiver.
  2. Choose File > Open, double-click Documents, select {zip_name} and click Open.
  3. Choose File > Extract.
  4. Click the {destination} folder once, leave "Extract all files" selected, and click Open.
inputs:
  zip_name: text
  destination: text
