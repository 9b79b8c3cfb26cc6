// Times the demo's sheet through `steadyhand run` and through a Playwright script.
//
// Each timing is a whole process, browser start included, against a fresh portal and a fresh home.
// The two take turns, after one warm-up each. A run counts only if the portal's record is right.
//
//   STEADYHAND_BIN      the binary (default target/release/steadyhand)
//   STEADYHAND_BROWSER  the browser that both use (default: the first of BROWSERS that is there)
//   BENCH_ROUNDS        timed runs of each (default 5)

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { startPortal } from "./portal.mjs";

/**
 * @typedef {import("./portal.mjs").Portal} Portal
 * @typedef {{ cwd: string, env: NodeJS.ProcessEnv }} Place
 * @typedef {{ name: string, prepare(portal: Portal, place: Place): string[], seconds: number[] }} Driver
 */

const BROWSERS = ["/usr/lib/chromium/chromium", "google-chrome", "microsoft-edge", "chromium"];
const RUN_LIMIT_MS = 600_000;
const SHEET = "claims.csv";

const binary = resolve(process.env.STEADYHAND_BIN ?? "target/release/steadyhand");
const browser = process.env.STEADYHAND_BROWSER ?? findBrowser();
const rounds = Number(process.env.BENCH_ROUNDS ?? 5);
assert(existsSync(binary), `${binary} is not there: build it, or set STEADYHAND_BIN`);
assert(Number.isInteger(rounds) && rounds > 0, "BENCH_ROUNDS must be a whole number above 0");

/** @type {Driver} */
const steadyhand = {
  name: "Steadyhand, evidence on",
  seconds: [],
  prepare({ sample }, place) {
    writeFileSync(join(place.cwd, "tool.yaml"), sample.tool);
    const add = ["credentials", "add", "--site", "127.0.0.1", "--username", sample.username];
    execFileSync(binary, add, { ...place, input: `${sample.password}\n`, stdio: "pipe" });
    return [binary, "run", "tool.yaml", "--rows", SHEET, "--out", "results.csv", "--json"];
  },
};

/**
 * @param {string} name
 * @param {string[]} flags
 * @returns {Driver}
 */
const script = (name, flags) => ({
  name,
  seconds: [],
  prepare({ url, sample }, place) {
    Object.assign(place.env, { PORTAL_USERNAME: sample.username, PORTAL_PASSWORD: sample.password });
    return [
      process.execPath,
      fileURLToPath(new URL("playwright.mjs", import.meta.url)),
      url,
      SHEET,
      ...flags,
    ];
  },
});
const drivers = [
  steadyhand,
  script("Playwright script, the same steps", []),
  script("Playwright script, not reopening the portal", ["--stay"]),
];

const loadBefore = loadavg()[0];
for (let round = 0; round <= rounds; round++) {
  for (const driver of round % 2 ? drivers : drivers.toReversed()) {
    const seconds = await time(driver);
    console.error(`${round ? `round ${round}` : "warm-up"}: ${driver.name}, ${seconds.toFixed(2)} s`);
    if (round) driver.seconds.push(seconds);
  }
}
report();

/** @param {Driver} driver */
async function time(driver) {
  const cwd = mkdtempSync(join(tmpdir(), "steadyhand-bench-"));
  const place = {
    cwd,
    env: {
      ...process.env,
      STEADYHAND_HOME: join(cwd, "home"),
      STEADYHAND_BROWSER: browser,
      STEADYHAND_KEY_STORE: "file",
    },
  };
  const portal = await startPortal(binary, place);
  try {
    writeFileSync(join(cwd, SHEET), portal.sample.sheet);
    const [program, ...args] = driver.prepare(portal, place);
    const start = performance.now();
    const run = spawnSync(program, args, { ...place, encoding: "utf8", timeout: RUN_LIMIT_MS });
    const seconds = (performance.now() - start) / 1000;
    await judge(portal, run.stdout).catch((fault) => {
      throw new Error(`${driver.name} got it wrong:\n${run.stdout}${run.stderr}`, {
        cause: run.error ?? fault,
      });
    });
    return seconds;
  } finally {
    await portal.stop();
    rmSync(cwd, { recursive: true });
  }
}

/**
 * The portal holds exactly the sheet's good rows, and the driver reported each one's own number.
 * @param {Portal} portal
 * @param {string} output
 */
async function judge(portal, output) {
  const claims = await portal.claims();
  assert.deepEqual(
    claims.map(({ number, ...details }) => details),
    portal.sample.accepted,
  );

  const rows = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(rows.length, portal.sample.sheet.trim().split("\n").length - 1);
  const reported = rows.filter((row) => row.status !== "failed").map((row) => row.outputs.claim_number);
  assert.deepEqual(
    reported,
    claims.map((claim) => claim.number),
  );
}

function report() {
  console.log("\n| Driver | Median | Fastest | Slowest | Against Steadyhand |\n|---|---|---|---|---|");
  for (const { name, seconds } of drivers) {
    const figures = [median(seconds), Math.min(...seconds), Math.max(...seconds)];
    const ratio = (median(seconds) / median(steadyhand.seconds)).toFixed(2);
    console.log(`| ${name} | ${figures.map((figure) => `${figure.toFixed(2)} s`).join(" | ")} | ${ratio}x |`);
  }
  console.log(`\nRuns of each: ${rounds}.`);
  console.log("The portal's record was right after every run.");
  console.log(`${execFileSync(browser, ["--version"], { stdio: "pipe" }).toString().trim()} (${browser})`);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}, load ${loadBefore.toFixed(1)} at the start`,
  );
}

/** @param {number[]} values */
function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function findBrowser() {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = BROWSERS.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  assert(found, "No browser was found: set STEADYHAND_BROWSER");
  return found;
}
