name: Start a client's folder
description: Makes a folder and an empty contact log for a new client in Thunar.
instructions: |
  1. In Thunar, go into Documents and then into Clients.
  2. File > Create Folder. Call it {client} and click Create.
  3. Double-click the {client} folder to get inside it.
  4. File > Create Document > Empty File. Name this one {first_file} and click Create.
inputs: { client: text, first_file: text }
key: [client]
