name: Earlier stop
description: Brings one stop forward by a place on the van's round.
instructions: |
  1) Launch JuffEd
  2) File > Open, {round}
  3) Search > Go to line, enter {line}, OK
  4) Edit > Move line up (once only)
  5) File > Save
inputs: { round: file, line: number }
