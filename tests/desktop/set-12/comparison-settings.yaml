name: Set up Meld for proofreading
description: Sets the tab width and turns on line numbers in Meld's preferences.
instructions: |
  In Meld, click the Menu button in the title bar and choose Preferences. On the Editor tab, change Tab width to {tab_width} and put a tick in
  "Show line numbers". Then close the Preferences window.
inputs: { tab_width: number }
key: [tab_width]
