// Times the service with 100,000 runs stored: lists, single runs, cancel, the live view, pages and memory.
//
//   node bench/service.mjs [RUNS]
//
// Forty of the runs are the demo's claims. The rest are rows that repeat a filed key with other values, which
// go through the queue, the engine and the evidence with no browser. Memory is read from /proc.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { startPortal } from "./portal.mjs";
import { binary, placeIn } from "./product.mjs";
import { timeConsole } from "./service-console.mjs";

const RUNS = Number(process.argv[2] ?? 100_000);
const TRIES = 200;
const TOKEN = "token-of-the-benchmark";

const folder = mkdtempSync(join(tmpdir(), "steadyhand-service-"));
const place = placeIn(folder);

async function serve() {
  const env = { ...place.env, STEADYHAND_ADMIN_TOKEN: TOKEN };
  const child = spawn(binary, ["serve", "--listen", "127.0.0.1:0"], { ...place, env, stdio: "pipe" });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const lastWord = async () => String((await lines.next()).value.split(" ").at(-1));
  const [url, link] = [await lastWord(), await lastWord()];
  const megabytes = () =>
    Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)?.[1]) / 1024;
  return { url, link, megabytes, stop: () => child.kill() && once(child, "exit") };
}

let server = await serve();

/**
 * @param {string} path
 * @param {unknown} [body] A text is sent as it is.
 * @returns {Promise<any>}
 */
async function call(path, body) {
  const sent = body === undefined || typeof body === "string" ? body : JSON.stringify(body);
  const headers = { authorization: `Bearer ${TOKEN}` };
  const reply = await fetch(`${server.url}api/v1${path}`, {
    method: sent ? "POST" : "GET",
    body: sent,
    headers,
  });
  const text = await reply.text();
  assert(reply.ok, `${path}: ${text}`);
  return reply.headers.get("content-type") === "application/json" ? JSON.parse(text).data : text;
}

/**
 * @param {string} path
 * @param {(record: any) => boolean} isThere
 */
async function until(path, isThere) {
  for (let tries = 0; tries < 36_000; tries++) {
    const record = await call(path);
    if (isThere(record)) return record;
    await sleep(50);
  }
  throw new Error(`${path} never got there`);
}

/**
 * @param {string} name
 * @param {number[]} times
 */
function report(name, times) {
  const at = (/** @type {number} */ share) =>
    times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1].toFixed(1);
  console.log(`${name.padEnd(46)} median ${at(0.5).padStart(6)} ms   95th ${at(0.95).padStart(6)} ms`);
}

/** @param {() => Promise<unknown>} work */
async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** @param {object} tool */
async function make(tool) {
  const agent = `/agents/${(await call("/agents", { name: "Desk" })).id}`;
  return { agent, id: (await call(`${agent}/computer-use-tools`, tool)).id };
}

/**
 * @param {{ agent: string, id: string }} tool
 * @param {string} sheet
 */
async function batch({ agent, id }, sheet) {
  const upload = await call("/uploads?name=rows.csv", sheet);
  const made = await call(`${agent}/computer-use/batches`, { tool_id: id, sheet: { upload_id: upload.id } });
  return until(`${agent}/computer-use/batches/${made.id}`, (own) => own.ended_at);
}

const portal = await startPortal(binary, place);
const { username, password, tool, sheet } = portal.sample;
const clockPage =
  "<title>Clock</title><h1 id=h></h1><script>setInterval(() => (h.textContent = Date.now()), 50)</script>";
const clock = createServer((_, reply) => reply.setHeader("content-type", "text/html").end(clockPage)).listen(
  0,
  "127.0.0.1",
);
try {
  await call("/credentials", { name: "Portal", site: "127.0.0.1", username, password });
  const claims = await make({ yaml: `${tool}\ncredentials: [Portal]\n` });
  let real = { id: "" };
  const filing = await timed(async () => (real = await batch(claims, sheet)));
  assert.equal((await portal.claims()).length, portal.sample.accepted.length);
  console.log(`The demo's 40 rows as a batch: ${(filing / 1000).toFixed(1)} s`);

  const [header, first] = sheet.split(/\r?\n/);
  const repeats = Array.from({ length: RUNS - 40 }, (_, row) => first.replace("@", `+${row}@`));
  const seeding = await timed(() => batch(claims, [header, ...repeats].join("\n")));
  const stored = (await call("/tallies")).flatMap((/** @type {{ runs: object }} */ own) =>
    Object.values(own.runs),
  );
  assert.equal(
    stored.reduce((/** @type {number} */ sum, /** @type {number} */ count) => sum + count),
    RUNS,
  );
  console.log(
    `${RUNS} runs stored in ${(seeding / 1000).toFixed(0)} s; memory after that ${server.megabytes().toFixed(0)} MB`,
  );
  await server.stop();
  server = await serve();

  const runs = `${claims.agent}/computer-use/sessions`;
  const filed = await call(`${runs}?batch_id=${real.id}`);
  const reads = {
    "Newest runs": () => "/sessions",
    "An agent's runs": () => runs,
    "Its completed runs, which are the oldest": () => `${runs}?status=completed`,
    "Its failed runs": () => `${runs}?status=failed`,
    "Its active runs, of which there are none": () => `${runs}?status=active`,
    "The last page": () => `${runs}?cursor=${filed[0].id}`,
    "A search that finds nothing": () => "/sessions?search=nothing-has-this",
    "The same within an agent": () => `${runs}?search=nothing-has-this`,
    "One run with its steps": (/** @type {number} */ turn) => `${runs}/${filed[turn % filed.length].id}`,
    Batches: () => "/batches",
    "The audit log": () => "/audit?newest_first=true",
  };
  for (const [name, path] of Object.entries(reads)) {
    const times = [];
    for (let turn = 0; turn < TRIES; turn++) times.push(await timed(() => call(path(turn))));
    report(name, times);
  }
  await sleep(2000);
  console.log(`Idle memory after those reads: ${server.megabytes().toFixed(0)} MB`);

  const { port } = /** @type {import("node:net").AddressInfo} */ (clock.address());
  const instructions = `Open http://127.0.0.1:${port}/. Wait 20 seconds.`;
  const waiting = await make({ name: "Wait", description: "Watches a clock for a while.", instructions });
  /** @type {[number[], number[]]} */
  const [cancels, frames] = [[], []];
  for (let turn = 0; turn < 20; turn++) {
    const list = `${waiting.agent}/computer-use/sessions`;
    const run = `${list}/${(await call(list, { tool_id: waiting.id })).id}`;
    await until(run, (own) => own.status === "running");
    await sleep(2000);
    for (let frame = 0; frame < 10; frame++) frames.push(await timed(() => call(`${run}/screen`)));
    cancels.push(
      await timed(async () => assert.equal((await call(`${run}/cancel`, {})).status, "cancelled")),
    );
  }
  report("Cancel, until it is recorded", cancels);
  report("A frame of the live view", frames);

  const pages = {
    Tools: "/",
    Activity: "/activity",
    "An agent": `${claims.agent}/activity`,
    "A run": `${claims.agent}/runs/${filed[0].id}`,
    Batches: "/batches",
    Reviews: "/reviews",
    "Audit log": "/audit",
  };
  for (const [name, times] of await timeConsole(server.link, pages)) report(`Console: ${name}`, times);
} finally {
  clock.close();
  await Promise.all([server.stop(), portal.stop()]);
  rmSync(folder, { recursive: true });
}
