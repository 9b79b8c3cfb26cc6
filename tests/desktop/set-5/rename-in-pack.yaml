name: Rename a file in the tender pack
description: Corrects the name of a file inside a zip.
instructions: |
  Step 1: Start Engrampa (its window is headed Archive Manager).
  Step 2: Click Open and open {pack}.
  Step 3: Select {wrong_name} in the list.
  Step 4: On the Edit menu, click Rename.
  Step 5: Replace everything in "New file name" with {right_name}.
  Step 6: Click the Rename button. The zip is updated straight away.
inputs: { pack: file, wrong_name: text, right_name: text }
