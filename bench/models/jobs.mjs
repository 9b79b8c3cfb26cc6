// A set's jobs. Each has NAME.yaml, NAME.csv and an entry in answers.mjs. NAME starts with its site.

import { readFileSync } from "node:fs";
import { judge } from "../judge.mjs";
import { withSite } from "../sites/site.mjs";
import { ANSWERS as loose } from "./loose/answers.mjs";
import { ANSWERS as loose2 } from "./loose-2/answers.mjs";
import { ANSWERS as loose3 } from "./loose-3/answers.mjs";
import { ANSWERS as loose4 } from "./loose-4/answers.mjs";
import { ANSWERS as picks } from "./picks/answers.mjs";

/**
 * @typedef {import("../sites/site.mjs").Entry} Entry
 * @typedef {object} Answers
 * @property {Entry[]} [seed] What the site holds beforehand.
 * @property {import("../judge.mjs").Answer[]} rows
 * @property {Record<string, string>} [means] The words of the steps, and the page's own.
 * @typedef {ReturnType<typeof jobsOf>[number]} Job
 */

/** @type {Record<string, Record<string, Answers>>} */
export const SETS = { picks, loose, "loose-2": loose2, "loose-3": loose3, "loose-4": loose4 };

/**
 * @param {string} set
 * @param {string} filter Part of a job's name.
 */
export function jobsOf(set, filter = "") {
  return Object.entries(SETS[set])
    .filter(([name]) => name.includes(filter))
    .map(([name, { seed = [], rows, means = {} }]) => ({
      name,
      means,
      seed,
      rows,
      tool: new URL(`${set}/${name}.yaml`, import.meta.url),
      sheet: readFileSync(new URL(`${set}/${name}.csv`, import.meta.url), "utf8"),
    }));
}

/**
 * Lets `work` at a fresh site, and judges what it did there.
 * @template {{ lines: { row: number, outputs: Record<string, unknown> }[] }} T
 * @param {Job} job
 * @param {(site: import("../sites/site.mjs").Site, folder: string) => Promise<T>} work
 */
export function attempt({ name, seed, rows }, work) {
  return withSite(name.split("-")[0], seed, async (site, folder) => {
    const before = await site.records();
    const result = await work(site, folder);
    const records = { kinds: site.kinds, before, after: await site.records() };
    return { result, records, rulings: judge(rows, records, result.lines) };
  });
}
