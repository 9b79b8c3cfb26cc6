name: Make a small copy of a scan
description: Saves a narrower copy of a picture in LXImage.
instructions: |
  - Open LXImage
  - File > Open, and choose {picture}
  - Edit > Resize
  - Set the Width to {width} (the height follows by itself)
  - OK
  - File > Save As, name it {small_copy}, Save
inputs: { picture: file, width: number, small_copy: text }
key: [picture]
