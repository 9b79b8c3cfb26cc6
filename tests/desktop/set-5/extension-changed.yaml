name: Extension changed
description: Corrects an extension wherever it is in the phone list.
instructions: |
  1) Launch KWrite.
  2) Click "Open File..." and open {phone_list}.
  3) Go to Edit > Replace. A bar appears along the bottom of the window.
  4) Put {old_extension} in Find and {new_extension} in Replace.
  5) Click Replace All.
  6) Click Save on the toolbar.
inputs: { phone_list: file, old_extension: text, new_extension: text }
