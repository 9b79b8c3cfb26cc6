// Times Steadyhand beside its peers. Usage: node bench/speed/run.mjs [MEASURE…]
//
//   rows      rows a minute, with one tab and the same clicks
//   best      rows a minute, with the best settings of each
//   steps     one step over MCP
//   large     a click on a page of 5,000 rows
//   tokens    what an assistant has to read
//   start     from no process to the first observation
//   resident  memory on the large page
//   memory    that, and memory through 2,000 rows. It is long, and runs only when named.
//   all       every measure, `memory` too
//
// A run with no measure named, or `all`, that nothing narrows writes docs/speed-table.md and docs/speed.svg.
// It exits 1 if a driver failed or got a record wrong. A missed target is reported, and is no failure.
//
//   STEADYHAND_BIN      the binary (default target/release/steadyhand)
//   STEADYHAND_BROWSER  the browser that all use (default: the headless shell, if it is installed)
//   BENCH_ROUNDS        timed turns of each driver (default 2 for batches, 7 for steps, otherwise 5)
//   BENCH_BEST_FLAGS    more flags for `steadyhand run` in `best`
//   BENCH_DRIVERS       only these: steadyhand script playwright-mcp agent-browser devtools-mcp
//   BENCH_SITES         only these: portal django react vue plain untuned
//   BENCH_ROWS          at most this many rows in a batch
//   BENCH_OUT           a folder for the table and chart, which any run then writes

import { writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chart } from "./chart.mjs";
import { memory, resident } from "./measures/memory.mjs";
import { best, rows } from "./measures/rows.mjs";
import { large, start, steps } from "./measures/steps.mjs";
import { tokens } from "./measures/tokens.mjs";
import { words } from "./settings.mjs";
import { details, page, summary } from "./table.mjs";

const MEASURES = { rows, best, steps, large, tokens, start, resident, memory };
const DRIVERS = ["steadyhand", "script", "playwright-mcp", "agent-browser", "devtools-mcp"];
const SITES = ["portal", "django", "react", "vue", "plain", "untuned"];
const NARROWING = ["BENCH_DRIVERS", "BENCH_SITES", "BENCH_ROWS"];

const asked = process.argv.slice(2);
checkNames("measure", asked, [...Object.keys(MEASURES), "all"]);
checkNames("driver", words("BENCH_DRIVERS"), DRIVERS);
checkNames("site", words("BENCH_SITES"), SITES);

const [load] = loadavg();
const comparisons = [];
for (const [name, measure] of Object.entries(MEASURES)) {
  if (!isAsked(name)) continue;
  const started = performance.now();
  for await (const comparison of measure()) {
    if (!comparison.series.length) continue;
    comparisons.push(comparison);
    console.log(`${details(comparison)}\n`);
  }
  console.error(`${name} took ${Math.round((performance.now() - started) / 1000)} s\n`);
}
if (!comparisons.length)
  stop("Nothing was measured: BENCH_DRIVERS and BENCH_SITES leave these measures no work.");
console.log(summary(comparisons));

const whole = (!asked.length || asked.includes("all")) && !NARROWING.some((name) => process.env[name]);
const folder = process.env.BENCH_OUT || (whole && fileURLToPath(new URL("../../docs", import.meta.url)));
if (folder) {
  const settings = ["BENCH_ROUNDS", "BENCH_BEST_FLAGS", ...NARROWING]
    .filter((name) => process.env[name])
    .map((name) => `${name}="${process.env[name]}"`);
  const command = [...settings, asked.length ? "node bench/speed/run.mjs" : "make bench", ...asked].join(" ");
  writeFileSync(
    join(folder, "speed-table.md"),
    page(comparisons, { command, load, minutes: process.uptime() / 60 }),
  );
  writeFileSync(join(folder, "speed.svg"), chart(comparisons));
  console.error(`\nWrote speed-table.md and speed.svg in ${folder}`);
}
process.exitCode = comparisons.some(({ series }) => series.some(({ fault }) => fault)) ? 1 : 0;

/** @param {string} name */
function isAsked(name) {
  if (!asked.length) return name !== "memory";
  return asked.includes(name) || asked.includes("all") || (name === "resident" && asked.includes("memory"));
}

/**
 * @param {string} kind
 * @param {string[]} given
 * @param {string[]} known
 */
function checkNames(kind, given, known) {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown) stop(`There is no ${kind} called "${unknown}". Choose from: ${known.join(" ")}`);
}

/** @param {string} message */
function stop(message) {
  console.error(message);
  process.exit(2);
}
