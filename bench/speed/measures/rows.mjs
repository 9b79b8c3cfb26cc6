// Rows a minute, against a Playwright script.

import { bestFlags, roundsOr, wants, words } from "../settings.mjs";
import { djangoJob } from "../sites/django/job.mjs";
import { portalJob } from "../sites/portal/job.mjs";
import { reactJob } from "../sites/react/job.mjs";
import { untunedJob } from "../sites/untuned/job.mjs";
import { vueJob } from "../sites/vue/job.mjs";
import { takeTurns } from "../turns.mjs";
import { fileRows, product, rowsOf, script } from "./batch.mjs";

const WARM_UP_ROWS = 2;
const LANES = ["1", "2", "4"];

/** @type {import("../verdict.mjs").Measure} */
export async function* rows() {
  for (const job of [portalJob, djangoJob, reactJob, vueJob, untunedJob]) {
    if (!wants("BENCH_SITES", job.id)) continue;
    yield compare("Rows a minute, one tab and the same clicks", job, [
      product(),
      script("Playwright script"),
    ]);
  }
}

/** @type {import("../verdict.mjs").Measure} */
export async function* best() {
  const drivers = [
    ...LANES.map((lanes) => product("--parallel", lanes, ...bestFlags)),
    ...LANES.map((lanes) =>
      script(`Playwright script, not reopening, ${lanes} at once`, "--stay", "--contexts", lanes),
    ),
  ];
  // Six drivers on every site would take too long, so the others are there to be asked for.
  const jobs = words("BENCH_SITES").length ? [portalJob, djangoJob, reactJob] : [portalJob];
  for (const job of jobs) {
    if (wants("BENCH_SITES", job.id)) yield compare("Rows a minute, the best settings of each", job, drivers);
  }
}

/**
 * @param {string} group
 * @param {import("../sites/job.mjs").Job} job
 * @param {import("./batch.mjs").Batcher[]} drivers
 * @returns {Promise<import("../verdict.mjs").Comparison>}
 */
async function compare(group, job, drivers) {
  const series = await takeTurns(drivers, { rounds: roundsOr(2) }, async (driver, round) => {
    const count = round ? rowsOf(job) : WARM_UP_ROWS;
    return { value: (60 * count) / (await fileRows(driver, job, count)) };
  });
  return {
    group,
    title: `${job.name}, ${rowsOf(job)} rows`,
    unit: "rows/min",
    more: true,
    target: 2,
    series,
  };
}
