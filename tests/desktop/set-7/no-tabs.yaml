name: No tabs
description: Swaps a checklist's tabs for spaces, for the label printer.
instructions: |
  The label printer chokes on tabs, so:
  1. Start Geany.
  2. Open {checklist}.
  3. In the Document menu, click Replace Tabs with Spaces.
  4. Save.
inputs: { checklist: file }
