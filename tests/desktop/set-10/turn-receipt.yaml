name: turn-receipt
description: Turns a receipt that was scanned on its side and saves it under a proper name.
instructions: |
  The scanner puts receipts on their side. Open {scan} in KolourPaint and use Rotate Right on the Image menu
  once. Then do File > Save As, type {new_name} in the Name box and click Save.
inputs: { scan: file, new_name: text }
