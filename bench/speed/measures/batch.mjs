// One batch through one driver: a whole process, browser start and sign-in included, on a fresh site.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { errorsOf, runBatch, storeCredential } from "../../product.mjs";
import { scratchFolder } from "../settings.mjs";
import { checkRecord } from "../sites/job.mjs";

/**
 * @typedef {import("../sites/job.mjs").Job} Job
 * @typedef {{ job: Job, site: import("../sites/job.mjs").Site, folder: string, tool: URL, sheet: string }} Work
 * @typedef {{ lines: { row: number, outputs: Record<string, unknown> }[], seconds: number, errors: string }} Outcome
 * @typedef {import("../turns.mjs").Driver & { run(work: Work): Promise<Outcome> }} Batcher
 */

const SCRIPT = fileURLToPath(new URL("../script.mjs", import.meta.url));
const SCRIPT_LIMIT_MS = 600_000;

/**
 * @param {string[]} flags
 * @returns {Batcher}
 */
export function product(...flags) {
  return {
    id: "steadyhand",
    name: ["Steadyhand", ...flags].join(" "),
    async run({ site: { url, username, password }, folder, tool, sheet }) {
      if (username && password) storeCredential(folder, { username, password });
      const batch = await runBatch(folder, { tool, url, sheet, flags: ["--out", "results.csv", ...flags] });
      assert(!batch.failure, batch.failure);
      // A row that is on the site but is reported as `unknown` would leave the clerk with work to do.
      const done = batch.lines.filter(({ error }) => !error);
      return { ...batch, lines: done, errors: errorsOf(batch) };
    },
  };
}

/**
 * @param {string} name
 * @param {string[]} flags
 * @returns {Batcher}
 */
export function script(name, ...flags) {
  return {
    id: "script",
    name,
    async run({ job, site, folder, sheet }) {
      writeFileSync(join(folder, "rows.csv"), sheet);
      const env = { ...process.env, SITE_USERNAME: site.username, SITE_PASSWORD: site.password };
      const args = [SCRIPT, job.id, site.url, "rows.csv", ...flags];
      const start = performance.now();
      const { stdout } = await promisify(execFile)(process.execPath, args, {
        cwd: folder,
        env,
        timeout: SCRIPT_LIMIT_MS,
      });
      const seconds = (performance.now() - start) / 1000;
      const lines = stdout.trim().split("\n");
      return { lines: lines.map((line) => JSON.parse(line)), seconds, errors: "" };
    },
  };
}

/** @param {Job} job */
export function rowsOf(job) {
  return Math.min(job.rows, Number(process.env.BENCH_ROWS) || Infinity);
}

/**
 * Gives the seconds that it took, if the site's record is right.
 * @param {Batcher} driver
 * @param {Job} job
 * @param {number} rows
 */
export async function fileRows(driver, job, rows) {
  const { folder, remove } = scratchFolder();
  let site;
  try {
    site = await job.start(folder);
    const { tool, sheet, answers } = await job.batch(site, rows, folder);
    const before = await site.records();
    const { lines, seconds, errors } = await driver.run({ job, site, folder, tool, sheet });
    await checkRecord(site, before, answers, lines).catch((fault) =>
      assert.fail(`${fault.message} ${errors}`),
    );
    const reported = new Set(lines.map(({ row }) => row));
    const unreported = answers.findIndex(({ refused }, index) => !refused && !reported.has(index + 1));
    assert(unreported < 0, `Row ${unreported + 1} was filed, but not reported as done. ${errors}`);
    return seconds;
  } finally {
    await site?.stop();
    remove();
  }
}
