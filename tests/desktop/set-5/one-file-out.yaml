name: One file out of a zip
description: Extracts a single file beside its zip.
instructions: |
  Open Engrampa, then open the archive {pack}. We only want one file out of it, so click on {wanted} and
  then click Extract on the toolbar. The window that comes up is already in the Documents folder, which is
  right. Choose "Selected files" at the bottom left and click Extract. When it says "Extraction completed
  successfully", click Close.
inputs: { pack: file, wanted: text }
