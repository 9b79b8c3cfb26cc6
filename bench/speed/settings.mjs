// What the environment asks of a run.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const BROWSERS = [
  "/usr/lib/chromium/chromium-headless-shell",
  "chromium-headless-shell",
  "chrome-headless-shell",
  "/usr/lib/chromium/chromium",
  "google-chrome",
  "microsoft-edge",
  "chromium",
];

/** A peer's browser can reach nothing but loopback. Steadyhand's own gate sees to that for its browser. */
export const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
export const VIEWPORT = { width: 1280, height: 800 };

// Set here, so that every child process inherits the same browser.
process.env.STEADYHAND_BROWSER ||= findBrowser();
export const browser = process.env.STEADYHAND_BROWSER;
export const bestFlags = words("BENCH_BEST_FLAGS");

/** @param {number} usual How many repetitions a measure makes when BENCH_ROUNDS is not set. */
export function roundsOr(usual) {
  const rounds = Number(process.env.BENCH_ROUNDS || usual);
  assert(Number.isInteger(rounds) && rounds > 0, "BENCH_ROUNDS must be a whole number above 0");
  return rounds;
}

/**
 * @param {"BENCH_DRIVERS" | "BENCH_SITES"} variable
 * @param {string[]} names What one driver or site answers to.
 */
export function wants(variable, ...names) {
  const wanted = words(variable);
  return !wanted.length || names.some((name) => wanted.includes(name));
}

/** @param {string} variable */
export function words(variable) {
  return (process.env[variable] ?? "").split(/[\s,]+/).filter(Boolean);
}

/** @param {string} path A file in one of this folder's npm packages. */
export function installed(path) {
  const file = fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));
  assert(existsSync(file), `${file} is not there: run \`scripts/with peers -- true\``);
  return file;
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "steadyhand-bench-"));
  return { folder, remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) };
}

function findBrowser() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = BROWSERS.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  assert(found, "No browser was found: set STEADYHAND_BROWSER");
  return found;
}
