name: shrink-pass-photo
description: Scales a staff photo down to fit the pass.
instructions: |
  1) Open KolourPaint.
  2) Open the photo {photo}.
  3) Go to Image > Resize / Scale.
  4) Click Smooth Scale.
  5) In the New row, set the width to {width} and the height to {height}, then click OK.
  6) Press Ctrl+S to save it.
inputs: { photo: file, width: number, height: number }
