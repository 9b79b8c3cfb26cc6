name: New wiki page
description: Adds a page to the office wiki.
instructions: |
  1. Open Zim. It comes up in the Office notebook.
  2. Choose File > New Page.
  3. Enter {topic} as the Page Name and click OK.
  4. The cursor is now at the bottom of the new page. Type {wording}
  5. Choose File > Save.
inputs: { topic: text, wording: text }
