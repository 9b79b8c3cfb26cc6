name: Make folders for a new starter
description: Makes a new starter's staff folder, with a Payslips folder inside, in Thunar.
instructions: |
  In Thunar, open the Documents folder and then the Staff folder.
  Choose File > Create Folder, call it {starter} and click Create.
  Open the {starter} folder.
  Choose File > Create Folder again, name this one Payslips and click Create.
inputs:
  starter: text
key: [starter]
