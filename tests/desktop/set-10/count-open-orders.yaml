name: count-open-orders
description: Counts the orders that are still open.
instructions: |
  1. Open {orders} in DB Browser for SQLite.
  2. Go to the Execute SQL tab.
  3. Type this in the editor: select count(*) from orders where status = 'open';
  4. Press Ctrl+Enter to run it.
  5. Read the number under count(*) in the results as open_orders.
inputs: { orders: file }
outputs: { open_orders: number }
