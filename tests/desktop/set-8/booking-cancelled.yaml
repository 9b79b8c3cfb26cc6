name: Booking cancelled
description: Takes a cancelled booking off the hall hire sheet.
instructions: |
  * Start Gnumeric.
  * File > Open: {bookings}
  * Click the cell in the Hirer column that says {hirer}.
  * Edit > Delete > Rows (the rows below move up).
  * Ctrl+S.
inputs: { bookings: file, hirer: text }
