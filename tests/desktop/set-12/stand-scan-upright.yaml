name: Stand a scan upright
description: Saves a turned copy of a sideways scan in LXImage.
instructions: |
  1. Open {scan} in LXImage.
  2. It comes off the scanner sideways, so use Edit > Rotate Clockwise once.
  3. Go to File > Save As, put {upright_copy} for the file name and hit Save.
inputs: { scan: file, upright_copy: text }
key: [scan]
