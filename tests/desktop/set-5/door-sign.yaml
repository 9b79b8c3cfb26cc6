name: Door sign
description: Writes the wording for a closed room.
instructions: |
  We do the door signs in KWrite, so open that and click New File on the welcome screen.
  Type "{room} is closed", press Enter, and type "Open again on {reopens}".
  Then go to File, Save As, put {sign} in the File name box and hit Save. No need to print it.
inputs: { room: text, reopens: text, sign: text }
