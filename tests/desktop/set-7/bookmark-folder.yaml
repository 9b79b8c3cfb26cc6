name: Bookmark a folder
description: Puts a busy folder in the file manager's side pane.
instructions: |
  Open Thunar (the file manager), go into Documents and then into {folder}. Once you're inside it, choose
  Add Bookmark from the Bookmarks menu. That's all there is to it.
inputs: { folder: text }
