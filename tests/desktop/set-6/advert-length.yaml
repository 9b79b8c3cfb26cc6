name: Count the words in an advert
description: Reads the word count of an advert in Pluma, since the paper charges by the word.
instructions: |
  1. Open {advert} in Pluma.
  2. Choose Tools > Document Statistics.
  3. Read the Words figure in the Document column as words.
  4. Click Close.
inputs:
  advert: file
outputs:
  words: text
