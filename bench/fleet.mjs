// Times a real worker from queued to first action, then finds the control plane's ceiling with simulated ones.
//
//   node bench/fleet.mjs [fleet] [WORKERS] [ROWS]
//
// By default it uses one server on SQLite. With `fleet` it uses `steadyhand fleet`: PostgreSQL, S3 and Temporal.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { binary, placeIn } from "./product.mjs";
import { report, serve, timed } from "./server.mjs";
import { FORM, simulateWorker } from "./simulated-worker.mjs";

const isFleet = process.argv[2] === "fleet";
const [WORKERS = 200, ROWS = 2000] = process.argv.slice(isFleet ? 3 : 2).map(Number);
const TRIES = Math.min(20, WORKERS);
/** For the worker to start its next browser. */
const WARMING_MS = 1500;

const folder = mkdtempSync(join(tmpdir(), "steadyhand-fleet-"));
chmodSync(folder, 0o711);
const place = placeIn(folder);
const server = await serve(place, isFleet ? ["fleet", "--workers", "1"] : undefined);
const { call, until, make, batch } = server;

/** @param {string} name */
async function pool(name) {
  const { id, token } = await call("/pools", { name });
  await call(`/pools/${id}`, { enabled: true }, "PATCH");
  return { path: `/pools/${id}`, token };
}

async function timeFirstAction() {
  const site = createServer((_, reply) => reply.setHeader("content-type", "text/html").end("<h1>Ready</h1>"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (site.address());
  const { path, token } = await pool("Real");
  const env = { ...place.env, STEADYHAND_WORKER_TOKEN: token };
  const worker = spawn(binary, ["worker", "--server", server.url], { env, stdio: "ignore" });
  try {
    const instructions = `Open http://127.0.0.1:${port}/.`;
    const { agent, id } = await make({
      name: "Open",
      description: "Opens a page.",
      instructions,
      machine: "Real",
    });
    const times = [];
    for (let tries = 0; tries < TRIES; tries++) {
      await until(path, ({ state }) => state === "ready");
      await sleep(WARMING_MS);
      const [reached, start] = [once(site, "request"), performance.now()];
      const queuing = call(`${agent}/computer-use/sessions`, { tool_id: id });
      await reached;
      times.push(performance.now() - start);
      const run = await until(`${agent}/computer-use/sessions/${(await queuing).id}`, (own) => own.ended_at);
      assert.equal(run.status, "completed", run.error?.message);
    }
    report("From the call until the site has the request", times);
  } finally {
    worker.kill();
    await once(worker, "exit");
    site.close().closeAllConnections();
  }
}

async function findCeiling() {
  const { path, token } = await pool("Simulated");
  let filed = 0;
  const sockets = Array.from({ length: WORKERS }, (_, own) =>
    simulateWorker(server.url, token, `w${own}`, () => filed++),
  );
  try {
    await until(path, ({ workers }) => workers.length === WORKERS);
    const tool = await make({
      name: "File",
      description: "Files a row.",
      instructions: `Open ${FORM}.\nEnter {serial} in Serial.\nSelect Submit.\nRead the claim number as claim_number.`,
      inputs: { serial: "text" },
      outputs: { claim_number: "text" },
      key: ["serial"],
      machine: "Simulated",
    });
    /** @param {string} name @param {number} rows @param {() => Promise<unknown>} work */
    async function rate(name, rows, work) {
      const [before, cpu] = [filed, process.cpuUsage()];
      const seconds = (await timed(work)) / 1000;
      assert.equal(filed - before, rows);
      const { user, system } = process.cpuUsage(cpu);
      const own = `the simulation took ${((user + system) / 1e6 / seconds).toFixed(2)} of a core`;
      console.log(`${name.padEnd(46)} ${(rows / seconds).toFixed(1)} rows a second (${own})`);
    }
    const serials = Array.from({ length: ROWS }, (_, row) => `${100_000 + row}`);
    await rate(`${ROWS} rows in a batch on ${WORKERS} workers`, ROWS, async () => {
      const { counts, error } = await batch(tool, ["Serial", ...serials].join("\n"), { parallel: WORKERS });
      assert.deepEqual(counts, { completed: ROWS }, error?.message);
    });
    const singles = Math.ceil(ROWS / 4);
    await rate(`${singles} single runs`, singles, async () => {
      const left = serials.slice(0, singles);
      const queue = async () => {
        while (left.length)
          await call(`${tool.agent}/computer-use/sessions`, {
            tool_id: tool.id,
            inputs: { serial: `9${left.pop()}` },
          });
      };
      await Promise.all(Array.from({ length: 16 }, queue));
      await until("/sessions?status=active&limit=1", (active) => active.length === 0);
    });
    if (!isFleet) console.log(`The server's memory: ${server.megabytes().toFixed(0)} MB`);
  } finally {
    for (const socket of sockets) socket.close();
  }
}

try {
  await timeFirstAction();
  await findCeiling();
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
