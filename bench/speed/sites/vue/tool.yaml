name: Book room
description: Books a meeting room and returns the booking reference.
instructions: |
  1. Open SITE_URL.
  2. Click "Book a room".
  3. Choose {room} in Room, enter {day} in Day, and enter {attendees} in Attendees.
  4. Click Next.
  5. Fill in the rest of the form.
  6. Click Confirm booking.
  7. Read the booking reference as booking_reference.
inputs:
  room: text
  day: date
  attendees: number
  organiser: text
  subject: text
  catering: boolean
outputs:
  booking_reference: text
key: [subject]
