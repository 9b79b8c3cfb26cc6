// What a site gives the measures: a batch of rows to file, and single steps to time.

import assert from "node:assert/strict";
import { judge } from "../../judge.mjs";

/**
 * @typedef {import("./server.mjs").Site} Site
 * @typedef {import("../assistants/session.mjs").Step} Step
 * @typedef {import("../../judge.mjs").Answer & { refused?: boolean }} Answer
 *
 * @typedef {object} Job
 * @property {string} id What BENCH_SITES calls it, and the folder that has its Playwright script.
 * @property {string} name
 * @property {number} rows
 * @property {(folder: string) => Promise<Site>} start
 * @property {(site: Site, rows: number, folder: string) => Promise<{ tool: URL, sheet: string, answers: Answer[] }>} batch
 *
 * @typedef {object} Script The same job, as a developer would write it with Playwright.
 * @property {(page: import("playwright-core").Page, username: string, password: string) => Promise<void>} [signIn]
 * @property {(page: import("playwright-core").Page, row: Record<string, string>) => Promise<object>} file
 *   Gives the outputs. It can start from the first page or from where the last row ended.
 *
 * @typedef {object} Scenario
 * @property {string} site
 * @property {string} title
 * @property {() => Promise<Site>} start
 * @property {string} path
 * @property {string} shows Text of the page once it is ready.
 * @property {number} [delay] Milliseconds that the site itself takes, which are left out.
 * @property {(turn: number) => { before?: Step[], step: Step, answer?: Answer }} turn
 */

/**
 * A batch whose sheet has the records' own fields as its columns.
 * @param {URL} tool
 * @param {number} rows
 * @param {(row: number) => Answer} answerFor
 */
export async function batchOf(tool, rows, answerFor) {
  const answers = Array.from({ length: rows }, (_, index) => answerFor(index + 1));
  const columns = Object.keys(answers[0].entry).filter((name) => name !== "kind");
  /** @param {unknown} value */
  const cell = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : `"${value}"`);
  const lines = answers.map(({ entry }) => columns.map((name) => cell(entry[name])));
  return { tool, sheet: `${[columns, ...lines].join("\n")}\n`, answers };
}

/**
 * The site gained exactly these records, and the driver reported each one's own outputs.
 * @param {Site} site
 * @param {import("./server.mjs").Entry[]} before
 * @param {Answer[]} answers
 * @param {{ row: number, outputs: Record<string, unknown> }[]} lines
 */
export async function checkRecord(site, before, answers, lines) {
  const after = await site.records();
  const faults = judge(answers, { kinds: site.kinds, before, after }, lines).flatMap(
    ({ verdict, why }, index) =>
      verdict === (answers[index]?.refused ? "nothing filed" : "right") && !why
        ? []
        : [`row ${index + 1}: ${why ?? verdict}`],
  );
  assert(
    !faults.length,
    `The site's record is wrong in ${faults.length} rows: ${faults.slice(0, 3).join("; ")}`,
  );
}

/**
 * @template T
 * @param {T[]} choices
 * @param {number} row
 */
export function pick(choices, row) {
  return choices[row % choices.length];
}
