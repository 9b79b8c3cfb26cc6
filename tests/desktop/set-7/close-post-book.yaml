name: Close the post book
description: Signs off the week's post book in a copy of its own.
instructions: |
  We keep the post book in JuffEd, so open that first.
  Open the file {post_book}.
  Go to the very end of the text and add a new line saying {signature}
  Please don't save over the original! Use File, Save as, and give {week_copy} as the File name, then press Save.
inputs: { post_book: file, week_copy: text, signature: text }
