name: Clear the in-tray
description: Moves every invoice from Inbox to Posted.
instructions: |
  1. Open Thunar.
  2. Double-click Documents, then Inbox.
  3. Edit > Select all Files.
  4. Edit > Cut.
  5. Go back up to Documents with the up arrow on the toolbar (Open the parent folder).
  6. Double-click Posted.
  7. Paste (Ctrl+V).
