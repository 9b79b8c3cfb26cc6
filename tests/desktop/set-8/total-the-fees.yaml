name: Total the hire fees
description: Adds a total line under the hall bookings.
instructions: |
  Open Gnumeric and open {bookings}.
  In cell A5, type Total.
  In cell B5, type =SUM(B2:B4) and press Enter.
  Save the workbook.
inputs: { bookings: file }
