name: Second label
description: Repeats one line of the label list.
instructions: |
  Start Geany and open {labels}. Press Ctrl+L, enter {line} in the Go to Line box and click OK.
  Under Edit > Commands, choose Duplicate Line or Selection. Then save the file.
inputs: { labels: file, line: number }
