// Times the service with 100,000 runs stored: lists, single runs, cancel, the live view, pages and memory.
//
//   node bench/service.mjs [RUNS]
//
// Forty of the runs are the demo's claims. The rest are rows that repeat a filed key with other values, which
// go through the queue, the engine and the evidence with no browser. Memory is read from /proc.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startPortal } from "./portal.mjs";
import { binary, placeIn } from "./product.mjs";
import { report, serve, timed } from "./server.mjs";
import { timeConsole } from "./service-console.mjs";

const RUNS = Number(process.argv[2] ?? 100_000);
const TRIES = 200;

const folder = mkdtempSync(join(tmpdir(), "steadyhand-service-"));
const place = placeIn(folder);

let server = await serve(place);
let { call, until, make, batch } = server;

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
  server = await serve(place);
  ({ call, until, make, batch } = server);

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
