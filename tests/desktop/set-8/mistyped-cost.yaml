name: Mistyped cost
description: Corrects the cost of an expense in the cash book.
instructions: |
  Start Eqonomize! and open {book}. Go to the Expenses tab and click on {expense} in the list, so that its details
  show in the form underneath. Change Cost to {cost}, then click Apply (not Add, or you will get it twice).
  Finish with File > Save.
inputs: { book: file, expense: text, cost: number }
