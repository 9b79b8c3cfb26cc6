name: Enter the stocktake
description: Sets a part's quantity from a count of boxes, and returns it.
instructions: |
  At the stocktake we found {boxes} full boxes of {code}, plus the loose ones if the sheet lists any. The
  part's notes in the stock admin, SITE_URL, say how many go in a box. Make our quantity agree with the
  count, and tell me what that comes to.
inputs:
  code: text
  boxes: number
  loose: { type: number, required: false }
outputs:
  counted: number
key: [code]
