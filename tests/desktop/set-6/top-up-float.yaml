name: Top up the float
description: Records a transfer from the current account to petty cash in Eqonomize!.
instructions: |
  Open {book} in Eqonomize and go to the Transfers tab. The form is at the bottom of the window.

  Description: Float top-up
  Amount: {amount}
  From: Current account
  To: Petty cash

  Click Add, then click Save on the toolbar.
inputs:
  book: file
  amount: number
