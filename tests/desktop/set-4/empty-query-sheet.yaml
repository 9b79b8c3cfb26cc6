name: Start the week's query sheet
description: Creates an empty file in Documents for the week's queries, in Thunar.
instructions: |
  Could you set up this week's query sheet? Start Thunar, double-click the Documents folder, and then choose
  File > Create Document > Empty File. Call it {file_name} and click Create. That's all, thanks!
inputs:
  file_name: text
