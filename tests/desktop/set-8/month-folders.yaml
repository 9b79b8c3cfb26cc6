name: Month folders
description: Makes the next two months' folders for receipts.
instructions: |
  In PCManFM-Qt, open Documents and then the Receipts folder inside it.
  Choose File > Create New > Folder, call it {first} and click OK.
  Do the same again for a folder called {second}.
inputs: { first: text, second: text }
