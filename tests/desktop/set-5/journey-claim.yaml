name: Journey claim
description: Works out the claim for a journey with tolls.
instructions: |
  Open Galculator. Key in {miles}, press the * button, key in {rate}, press +, key in {tolls} and press =.
  Read the figure in the display as claim.
inputs: { miles: number, rate: number, tolls: number }
outputs: { claim: text }
