name: Unit price
description: Works out the price of one item in a box.
instructions: |
  Open KCalc.
  Key in {box_price}, press the ÷ button, key in {per_box} and press =.
  Read the number in the display as price_each.
inputs: { box_price: number, per_box: number }
outputs: { price_each: text }
