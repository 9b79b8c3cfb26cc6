// A fresh demo portal, and its record.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {{ number: string, serial_number: string }} Claim
 * @typedef {{ username: string, password: string, tool: string, sheet: string, accepted: object[] }} Sample
 * @typedef {{ url: string, sample: Sample, claims(): Promise<Claim[]>, stop(): Promise<unknown> }} Portal
 */

const START_LIMIT_MS = 30_000;

/**
 * @param {string} binary
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} place
 * @returns {Promise<Portal>}
 */
export async function startPortal(binary, place) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = spawn(binary, ["demo", "--serve", "--port", `${port}`], { ...place, stdio: "ignore" });
  const ended = once(server, "exit");
  const stop = () => {
    server.kill();
    return ended;
  };

  const deadline = Date.now() + START_LIMIT_MS;
  while (server.exitCode === null && Date.now() < deadline) {
    const reply = await fetch(`${url}/sample.json`).catch(() => sleep(20));
    if (reply) {
      const sample = /** @type {Sample} */ (await reply.json());
      return { url, sample, claims: () => exportClaims(url, sample), stop };
    }
  }
  await stop();
  throw new Error(`${binary} demo --serve did not start the portal`);
}

/**
 * @param {string} url
 * @param {Sample} sample
 */
async function exportClaims(url, { username, password }) {
  const body = new URLSearchParams({ username, password });
  const signedIn = await fetch(`${url}/sign-in`, { method: "POST", body, redirect: "manual" });
  const [cookie] = signedIn.headers.getSetCookie()[0].split(";");
  const reply = await fetch(`${url}/claims/export`, { headers: { cookie } });
  return /** @type {Claim[]} */ (await reply.json());
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (listener.address());
  await once(listener.close(), "close");
  return port;
}
