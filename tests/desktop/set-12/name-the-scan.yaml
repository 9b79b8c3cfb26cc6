name: Name a scan
description: Gives a scanned picture a proper file name in LXImage.
instructions: |
  Launch LXImage and load {picture} through File > Open.
  Under the Edit menu, click Rename. Clear out the old name, key in {proper_name} and press Enter.
inputs: { picture: file, proper_name: text }
key: [picture]
