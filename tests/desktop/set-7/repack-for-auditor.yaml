name: Repack for the auditor
description: Makes a copy of a zip file in the format that the auditor asks for.
instructions: |
  Use Engrampa, the archive manager. Open {bundle} with Archive > Open.
  Then do Archive > Save As. It's already in the right folder, so just replace the whole Name, ending and all,
  with {new_name} and click Create.
  When it says "Archive created successfully", click Close.
inputs: { bundle: file, new_name: text }
