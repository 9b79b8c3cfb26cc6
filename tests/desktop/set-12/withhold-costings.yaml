name: Take a file out of a zip
description: Deletes a private file from a zip archive in Ark.
instructions: |
  The client must not get our own figures, so they come out of the zip first.
  Open {archive} in Ark. Click once on {private_file} in the list to highlight it and click Remove from Archive.
  It will ask if you are sure. Click Delete.
inputs: { archive: file, private_file: text }
key: [archive]
