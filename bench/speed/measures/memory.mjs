// Steadyhand's own resident memory, without Chromium's.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { binary } from "../../product.mjs";
import { steadyhand } from "../assistants/steadyhand.mjs";
import { withTabs } from "../assistants/tabs.mjs";
import { roundsOr, wants } from "../settings.mjs";
import { large, plainJob, start } from "../sites/plain/job.mjs";
import { median, takeTurns } from "../turns.mjs";
import { fileRows, product, rowsOf } from "./batch.mjs";

const UNDER_40_MB = { group: "Resident memory, without Chromium", unit: "MB", limit: 40 };
const FLAT_PERCENT = 10;
const SAMPLE_MS = 500;

/** @type {import("../verdict.mjs").Measure} */
export async function* resident() {
  if (!wants("BENCH_SITES", "plain")) return;
  const site = await start();
  const series = await withTabs((tabOf) =>
    takeTurns([steadyhand], { rounds: roundsOr(5) }, async (assistant, round) => {
      const tab = await tabOf(assistant);
      if (!round) await tab.open(site.url + large.path, large);
      await tab.take(large.step(round + 1));
      const value = await megabytes();
      assert(value, "The process was not found by `ps`");
      return { value };
    }),
  ).finally(site.stop);
  yield { ...UNDER_40_MB, title: "After each click on the page of 5,000 rows", series };
}

/** @type {import("../verdict.mjs").Measure} */
export async function* memory() {
  if (!wants("BENCH_SITES", "plain")) return;
  const rows = rowsOf(plainJob);
  /** @type {number[]} */
  const samples = [];
  const [run] = await takeTurns([product()], { rounds: 1, warmUp: false }, async (driver) => {
    const batch = fileRows(driver, plainJob, rows);
    const ended = Promise.allSettled([batch]);
    while (!(await Promise.race([ended, sleep(SAMPLE_MS)]))) {
      const sample = await megabytes();
      if (sample) samples.push(sample);
    }
    const value = await batch;
    assert(samples.length >= 10, "The batch was too short to sample: raise BENCH_ROWS");
    return { value };
  });
  if (!run) return;

  const tenths = Array.from({ length: 10 }, (_, tenth) =>
    median(samples.filter((_, index) => Math.floor((10 * index) / samples.length) === tenth)),
  );
  console.error(`MB in each tenth of the batch: ${tenths.map((value) => value.toFixed(1)).join(" ")}`);
  const title = `Through ${rows.toLocaleString("en")} rows of a plain form`;
  yield { ...UNDER_40_MB, title, series: [{ ...run, values: samples }] };
  // The first tenth is left out, since caches are still filling.
  yield {
    ...UNDER_40_MB,
    title: "Growth from the second tenth of those rows to the last",
    unit: "%",
    limit: FLAT_PERCENT,
    series: [{ ...run, values: [100 * (tenths[9] / tenths[1] - 1)] }],
  };
}

/** The sum over all the product's processes that descend from this one. */
async function megabytes() {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="], {
    maxBuffer: Infinity,
  });
  const processes = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)];
  /** @type {(parent: string) => number} */
  const kilobytesUnder = (parent) =>
    processes
      .filter(([, , ppid]) => ppid === parent)
      .reduce(
        (sum, [, pid, , rss, args]) =>
          sum + (args.startsWith(binary) ? Number(rss) : 0) + kilobytesUnder(pid),
        0,
      );
  return (kilobytesUnder(`${process.pid}`) * 1024) / 1e6;
}
