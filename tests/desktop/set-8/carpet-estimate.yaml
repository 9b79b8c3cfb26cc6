name: Carpet estimate
description: Works out a room's area and what its carpet would cost.
instructions: |
  Step 1: Launch SpeedCrunch.
  Step 2: Type {length}*{width} and press Enter.
  Step 3: Read the result as area.
  Step 4: Type ans*{price} and press Enter.
  Step 5: Read the new result as cost.
inputs: { length: number, width: number, price: number }
outputs: { area: number, cost: number }
