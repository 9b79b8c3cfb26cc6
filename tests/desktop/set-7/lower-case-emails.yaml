name: Lower-case the emails
description: Puts a list of email addresses all in small letters.
instructions: |
  The mailing house won't take capitals. Open JuffEd and load {address_list} (File > Open).
  Select everything with Ctrl+A, go to the Edit menu and pick "lower case". Then save it.
inputs: { address_list: file }
