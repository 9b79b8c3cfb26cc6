// A running server, calls to its API, and the times that they take.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "./product.mjs";

export const TOKEN = "token-of-the-benchmark";

/** @typedef {{ agent: string, id: string }} Tool */

/** @param {{ cwd: string, env: NodeJS.ProcessEnv }} place @param {string[]} [command] */
export async function serve(place, command = ["serve", "--listen", "127.0.0.1:0"]) {
  const env = { ...place.env, STEADYHAND_ADMIN_TOKEN: TOKEN };
  const child = spawn(binary, command, { ...place, env, stdio: ["ignore", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const lastWord = async () => String((await lines.next()).value.split(" ").at(-1));
  const [url, link] = [new URL(await lastWord()).href, await lastWord()];

  /**
   * @param {string} path
   * @param {unknown} [body] A text is sent as it is.
   * @returns {Promise<any>}
   */
  async function call(path, body, method = body ? "POST" : "GET") {
    const sent = body === undefined || typeof body === "string" ? body : JSON.stringify(body);
    const reply = await fetch(`${url}api/v1${path}`, {
      method,
      body: sent,
      headers: { authorization: `Bearer ${TOKEN}` },
    });
    const text = await reply.text();
    assert(reply.ok, `${path}: ${text}`);
    return reply.headers.get("content-type") === "application/json" ? JSON.parse(text).data : text;
  }

  /** @param {string} path @param {(record: any) => boolean} isThere */
  async function until(path, isThere) {
    for (let tries = 0; tries < 36_000; tries++) {
      const record = await call(path);
      if (isThere(record)) return record;
      await sleep(50);
    }
    throw new Error(`${path} never got there`);
  }

  /** @param {object} tool @returns {Promise<Tool>} */
  async function make(tool) {
    const agent = `/agents/${(await call("/agents", { name: "Desk" })).id}`;
    return { agent, id: (await call(`${agent}/computer-use-tools`, tool)).id };
  }

  /** Resolves once it has ended. @param {Tool} tool @param {string} sheet */
  async function batch({ agent, id }, sheet, more = {}) {
    const upload = await call("/uploads?name=rows.csv", sheet);
    const made = await call(`${agent}/computer-use/batches`, {
      tool_id: id,
      sheet: { upload_id: upload.id },
      ...more,
    });
    return until(`${agent}/computer-use/batches/${made.id}`, (own) => own.ended_at);
  }

  const megabytes = () =>
    Number(readFileSync(`/proc/${child.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)?.[1]) / 1024;
  return { url, link, call, until, make, batch, megabytes, stop: () => child.kill() && once(child, "exit") };
}

/** @param {string} name @param {number[]} times */
export function report(name, times) {
  const at = (/** @type {number} */ share) =>
    times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1].toFixed(1);
  console.log(`${name.padEnd(46)} median ${at(0.5).padStart(6)} ms   95th ${at(0.95).padStart(6)} ms`);
}

/** @param {() => Promise<unknown>} work */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
