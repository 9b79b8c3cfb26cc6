name: carry-over-calls
description: Copies the day's call count to the end of the week's sheet.
instructions: |
  In FeatherPad, open {day_sheet}. Select everything and copy it.
  Now open {week_sheet}, which comes up in a second tab.
  Move to the end of the text, press Enter and paste.
  Save.
inputs:
  day_sheet: file
  week_sheet: file
