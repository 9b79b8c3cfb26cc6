// Times what pinning and gating add to an MCP call.
//
//   node bench/mcp-call.mjs [CALLS]
//
// A read is called through the API. From each call's time go that of fetching the agent by the API, and the time that the
// MCP server spent. What is left is all of Steadyhand's: records, pin, schema, gate, audit entry and two hops.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { binary, placeIn } from "./product.mjs";

const CALLS = Number(process.argv[2] ?? 2000);
const WARM_UP = Math.ceil(CALLS / 4);
const TOKEN = "token-of-the-benchmark";

const folder = mkdtempSync(join(tmpdir(), "steadyhand-mcp-"));
const place = placeIn(folder);
const env = { ...place.env, STEADYHAND_ADMIN_TOKEN: TOKEN };
const service = spawn(binary, ["serve", "--listen", "127.0.0.1:0"], { ...place, env });
const orders = spawn(process.execPath, [fileURLToPath(new URL("../tests/mcp/serve.mjs", import.meta.url))]);
const [said, answered] = [service, orders].map(({ stdout }) =>
  createInterface({ input: stdout })[Symbol.asyncIterator](),
);

try {
  const api = `${(await said.next()).value.split(" ").at(-1)}api/v1`;
  const { url } = JSON.parse((await answered.next()).value);

  /** @param {string} path @param {unknown} [body] @returns {Promise<any>} */
  async function call(path, body, method = body ? "POST" : "GET") {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const reply = await fetch(api + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    assert(reply.ok, `${path}: ${text}`);
    return JSON.parse(text).data;
  }

  /** @param {() => Promise<unknown>} work */
  async function timed(work) {
    const start = performance.now();
    await work();
    return performance.now() - start;
  }

  const others = Array.from({ length: 20 }, (_, at) => ({ pattern: `https://*.${at}.test/*`, allow: false }));
  const patterns = [...others, { pattern: url, allow: true }];
  await call("/settings", { policy: { mcp: { patterns } } }, "PATCH");
  const agent = `/agents/${(await call("/agents", { name: "Benchmark" })).id}`;
  const server = { name: "Orders", description: "Orders.", url, calls_per_minute: 100_000 };
  const tools = `${agent}/mcp-servers/${(await call(`${agent}/mcp-servers`, server)).id}/tools`;
  for (const { name, digest } of await call(tools)) await call(tools, { name, digest, access: "read" });

  const lookUp = { name: "orders__look_up_order", arguments: { order_number: "ORD-1001" } };
  const rows = [];
  for (let turn = 0; turn < WARM_UP + CALLS; turn++) {
    const bare = await timed(() => call(agent));
    const whole = await timed(async () => assert((await call(`${agent}/mcp-calls`, lookUp)).structured));
    orders.stdin.write('["spent"]\n');
    const { "tools/list": listing, "tools/call": calling } = JSON.parse((await answered.next()).value);
    const own = whole - bare - listing - calling;
    rows.push({
      "The whole call": whole,
      "The API's round trip": bare,
      "The server's call": calling,
      "The server's fresh list": listing,
      "Added by Steadyhand": own,
      "Added, with the fresh list": own + listing,
    });
  }
  console.log(`| ${CALLS} calls | Median, ms | 95th percentile, ms |\n|---|---|---|`);
  for (const [at, name] of Object.keys(rows[0]).entries()) {
    const times = rows.slice(WARM_UP).map((row) => Object.values(row)[at]);
    times.sort((one, other) => one - other);
    console.log(
      `| ${name} | ${[0.5, 0.95].map((part) => times[Math.floor(part * CALLS)].toFixed(2)).join(" | ")} |`,
    );
  }
} finally {
  await Promise.all([service, orders].map((child) => child.kill() && once(child, "exit")));
  rmSync(folder, { recursive: true });
}
