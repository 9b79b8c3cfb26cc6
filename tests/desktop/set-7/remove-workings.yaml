name: Remove the workings
description: Takes a rough sheet out of the budget before it is sent.
instructions: |
  * Start Gnumeric and open {budget}.
  * Along the bottom, click the tab called {sheet}.
  * Right-click that same tab and choose Remove. It goes straight away, without asking.
  * File > Save.
inputs: { budget: file, sheet: text }
