name: Change of surname
description: Changes a contact's surname in the address book.
instructions: |
  Could you open Osmo and go to the Contacts tab? Click the person whose last name is {old_surname}, then the
  "Edit contact" button on the toolbar. Overwrite Last name with {new_surname} and click OK. That's all, thanks.
inputs: { old_surname: text, new_surname: text }
