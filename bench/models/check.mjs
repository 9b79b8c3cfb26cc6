// Checks the judges, with no run of the product. Each must accept right entries made through the app's own forms,
// and refuse an untouched site, a duplicate, a wrong value, a wrong output and a stray change.
// Usage: scripts/with php_apps -- node bench/models/check.mjs [FILTER]

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { judge, namesakes } from "../judge.mjs";
import { attempt, jobsOf, SETS } from "./jobs.mjs";

/** @typedef {import("./jobs.mjs").Entry} Entry */

for (const job of Object.keys(SETS).flatMap((set) => jobsOf(set, process.argv[2]))) {
  assert.equal(parse(job.sheet).length - 1, job.rows.length, `${job.name}: rows and answers`);
  const steps = readFileSync(job.tool, "utf8");
  for (const words of Object.keys(job.means)) assert(steps.includes(` ${words}.`), `${job.name}: ${words}`);
  const { result, records, rulings } = await attempt(job, (site) => enterAll(job, site));
  const each = (/** @type {unknown} */ value) => job.rows.map(() => value);
  assert.deepEqual(rulings, each({ verdict: "right" }), job.name);

  /** @type {(after: Entry[], lines?: typeof result.lines) => string[]} */
  const verdicts = (after, lines = result.lines) =>
    judge(job.rows, { ...records, after }, lines).map(({ verdict }) => verdict);
  const { before, after, kinds } = records;
  const [first] = namesakes(job.rows[0].entry, after, kinds);
  const field = /** @type {string} */ (Object.keys(job.rows[0].entry).at(-1));
  const spoiled = after.map((record) => (record === first ? { ...first, [field]: "other" } : record));
  assert.deepEqual(verdicts(before, []), each("nothing filed"), `${job.name}: untouched`);
  assert.notEqual(verdicts(before)[0], "right", `${job.name}: outputs alone`);
  assert.equal(verdicts([...after, { ...first, id: "copy" }])[0], "WRONG", `${job.name}: duplicate`);
  assert.equal(verdicts(spoiled)[0], "WRONG", `${job.name}: wrong value`);
  assert.equal(verdicts([...after, { kind: "other" }])[0], "WRONG", `${job.name}: stray`);
  for (const name of Object.keys(job.rows[0].outputs ?? {})) {
    assert.equal(
      verdicts(after, [{ row: 1, outputs: { [name]: "other" } }])[0],
      "WRONG",
      `${job.name}: output`,
    );
  }
  console.log(`ok  ${job.name}`);
}

/**
 * @param {import("./jobs.mjs").Job} job
 * @param {import("../sites/site.mjs").Site} site
 */
async function enterAll({ rows }, site) {
  const before = await site.records();
  for (const { entry } of rows) {
    const [old] = namesakes(entry, before, site.kinds);
    // An answer with only a kind and a key leaves its record alone.
    if (!old || Object.keys(entry).length > 2) await site.enter(entry, old);
  }
  const after = await site.records();
  const lines = rows.map(({ entry, outputs = {} }, index) => {
    const [record] = namesakes(entry, after, site.kinds);
    assert(record, `The site did not take ${JSON.stringify(entry)}`);
    const values = Object.entries(outputs).map(([name, read]) => [name, read(record)]);
    return { row: index + 1, outputs: Object.fromEntries(values) };
  });
  return { lines };
}
