// Usage: node serve.mjs OPTIONS
// Runs the order desk until its input closes. Each line in is [METHOD, ...ARGUMENTS], and gets a line of JSON.

import { createInterface } from "node:readline";
import { startOrders } from "./orders.mjs";

const orders = await startOrders(JSON.parse(process.argv[2] ?? "{}"));
console.log(JSON.stringify(orders));
for await (const line of createInterface({ input: process.stdin })) {
  const [method, ...rest] = JSON.parse(line);
  console.log(JSON.stringify((await orders[method](...rest)) ?? null));
}
process.exit();
