name: Make a client folder
description: Creates a folder for a new client under Documents/Clients, in Thunar.
instructions: |
  1. Open Thunar.
  2. Double-click Documents, then double-click Clients.
  3. Choose Create Folder from the File menu.
  4. Type {client} as the name and click Create.
inputs:
  client: text
