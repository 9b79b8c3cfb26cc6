name: Set up FeatherPad
description: Turns on line numbers and turns off line wrapping in FeatherPad's preferences.
instructions: |
  1. Open FeatherPad.
  2. Open Preferences from the Options menu.
  3. On the Text tab, tick "Always show line numbers" and untick "Wrap lines by default".
  4. Click Close.
  5. Quit FeatherPad with File > Quit.
