// Runs a set of jobs with a model, and judges each row by the app's own data. Exits 1 if any row is WRONG.
// Usage: scripts/with php_apps -- node bench/models/run.mjs picks|loose|loose-2|loose-3|loose-4 MODEL [FILTER] [--yes]
//
// With --yes the product gets a terminal, and every question but one about a download is answered with y.
// The environment is passed on, so that the product finds its model.
//
//   STEADYHAND_BIN  the binary (default target/release/steadyhand)
//   BENCH_TIMEOUT   seconds that a job may take (default 1800)

import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { errorsOf, runBatch, storeCredential } from "../product.mjs";
import { attempt, jobsOf, SETS } from "./jobs.mjs";

const { values, positionals } = parseArgs({ options: { yes: { type: "boolean" } }, allowPositionals: true });
const [set, model, filter] = positionals;
assert(
  Object.hasOwn(SETS, set) && model,
  "Usage: node bench/models/run.mjs picks|loose|loose-2|loose-3|loose-4 MODEL [FILTER] [--yes]",
);
const jobs = jobsOf(set, filter);
assert(jobs.length, `No job in ${set} has "${filter}" in its name`);

const rows = { right: 0, "nothing filed": 0, WRONG: 0 };
const total = { jobs: 0, noOutput: 0, calls: 0, questions: 0, seconds: 0 };
for (const job of jobs) {
  const { result: batch, rulings } = await attempt(job, (site, folder) => {
    storeCredential(folder, site);
    return runBatch(folder, { ...job, url: site.url, flags: ["--model", model], yes: values.yes });
  });
  const calls = rulings.map((_, index) => batch.lines.find(({ row }) => row === index + 1)?.model_calls);
  const asked = values.yes ? `  questions ${batch.questions.length}` : "";
  const verdicts = rulings.map(({ verdict }) => verdict).join(", ");
  const figures = `model_calls ${calls.map((count) => count ?? "-")}${asked}  ${batch.seconds.toFixed(1)} s`;
  console.log(`${job.name.padEnd(19)} ${verdicts.padEnd(13)}  ${figures}`);
  for (const [index, { why }] of rulings.entries()) if (why) console.log(`    row ${index + 1}: ${why}`);
  for (const { text, declined } of batch.questions) if (declined) console.log(`    answered n: ${text}`);
  if (errorsOf(batch)) console.log(`    ${errorsOf(batch)}`);

  for (const { verdict } of rulings) rows[verdict]++;
  for (const count of calls) total.calls += count ?? 0;
  total.jobs += Number(rulings.every(({ verdict, why }) => verdict === "right" && !why));
  total.noOutput += rulings.filter(({ verdict, why }) => verdict === "right" && why).length;
  total.questions += batch.questions.length;
  total.seconds += batch.seconds;
}

console.log(`\n${set} with ${model}: ${total.jobs} of ${jobs.length} jobs wholly right.`);
console.log(
  `Rows: ${rows.right} right (${total.noOutput} without their output), ${rows["nothing filed"]} nothing filed, ${rows.WRONG} WRONG.`,
);
console.log(
  `Model calls: ${total.calls}. Questions: ${total.questions}. Seconds: ${total.seconds.toFixed(0)}.`,
);
if (rows.WRONG) process.exitCode = 1;
