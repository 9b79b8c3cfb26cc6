name: notes-as-pdf
description: Makes a PDF of the meeting notes for circulation.
instructions: |
  Start Xournal++ and open the notes, {notes}. In the File menu, click Export as PDF. It offers the Documents
  folder, which is the right one. Name the file {pdf_name} and click Save.
inputs: { notes: file, pdf_name: text }
