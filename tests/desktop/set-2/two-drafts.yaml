name: Start two drafts
description: Writes two short drafts in two tabs of FeatherPad, and saves each.
instructions: |
  Open FeatherPad and type {first_text}. Save it as {first_file}. Then open a new tab with File > New,
  type {second_text} there, and save that one as {second_file}.
inputs:
  first_text: text
  first_file: text
  second_text: text
  second_file: text
