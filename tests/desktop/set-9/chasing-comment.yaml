name: chasing-comment
description: Puts a comment on a cell of the debtors list.
instructions: |
  Bring up {debtors} in Gnumeric and click on cell {cell}. From the Insert menu, choose Comment. Type {remark} in
  the big box and click OK, then save.
inputs:
  debtors: file
  cell: text
  remark: text
