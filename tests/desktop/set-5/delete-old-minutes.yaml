name: Delete old minutes
description: Deletes one set of minutes for good.
instructions: |
  1. Open Thunar, the file manager.
  2. Double-click Documents, then double-click Minutes.
  3. Click once on {minutes}.
  4. Press Shift+Delete.
  5. It asks if you are sure. Click Delete.
inputs: { minutes: text }
