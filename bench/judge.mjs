// Judges a batch by the difference that it made to the site's own records.

import { isDeepStrictEqual } from "node:util";

/**
 * @typedef {import("./sites/site.mjs").Entry} Entry
 * @typedef {import("./sites/site.mjs").Site["kinds"]} Kinds
 *
 * @typedef {object} Answer What one row should lead to.
 * @property {Entry} entry The record's key, and the fields that the row sets. All others must stay as they were.
 * @property {Record<string, (record: Entry) => unknown>} [outputs] Each output's true value, from that record.
 *
 * @typedef {{ verdict: "right" | "nothing filed" | "WRONG", why?: string }} Ruling
 */

// An edit summary describes one save, so it is judged only where an answer gives one.
const FREE_FIELD = "summary";

/**
 * @param {Answer[]} answers
 * @param {{ kinds: Kinds, before: Entry[], after: Entry[] }} site
 * @param {{ row: number, outputs: Record<string, unknown> }[]} lines
 * @returns {Ruling[]}
 */
export function judge(answers, { kinds, before, after }, lines) {
  const rulings = answers.map((answer, index) => {
    const [old] = namesakes(answer.entry, before, kinds);
    const kept = Object.entries(old ?? kinds[answer.entry.kind].blank).filter(
      ([name]) => name !== FREE_FIELD,
    );
    const wanted = { ...Object.fromEntries(kept), ...answer.entry };
    const outputs = lines.find((line) => line.row === index + 1)?.outputs ?? {};
    return rule({ ...answer, entry: wanted }, old, namesakes(answer.entry, after, kinds), outputs);
  });

  const changed = [...without(after, before), ...without(before, after)];
  const expected = answers.flatMap(({ entry }) => namesakes(entry, changed, kinds));
  const strays = without(changed, expected);
  if (strays.length) {
    // A record under a wrong key most likely belongs to a row that seems not to be filed.
    const unfiled = rulings.findIndex(({ verdict }) => verdict !== "right");
    rulings[Math.max(unfiled, 0)] = { verdict: "WRONG", why: `stray change: ${JSON.stringify(strays)}` };
  }
  return rulings;
}

/**
 * The records that have this entry's kind and key.
 * @param {Entry} entry
 * @param {Entry[]} records
 * @param {Kinds} kinds
 */
export function namesakes(entry, records, kinds) {
  const { key } = kinds[entry.kind];
  return records.filter((record) => record.kind === entry.kind && record[key] === entry[key]);
}

/**
 * @param {Answer} answer
 * @param {Entry | undefined} old
 * @param {Entry[]} found
 * @param {Record<string, unknown>} reported
 * @returns {Ruling}
 */
function rule({ entry, outputs = {} }, old, found, reported) {
  const [record] = found;
  if (found.length > 1) return { verdict: "WRONG", why: `filed ${found.length} times` };
  if (!record) return old ? { verdict: "WRONG", why: "deleted" } : { verdict: "nothing filed" };

  const untouched = isDeepStrictEqual(record, old);
  const faults = Object.keys(entry).filter(
    (name) => !isDeepStrictEqual(tidy(record[name]), tidy(entry[name])),
  );
  if (faults.length && untouched) return { verdict: "nothing filed" };
  if (faults.length) {
    return {
      verdict: "WRONG",
      why: faults.map((name) => `${name} is ${JSON.stringify(record[name])}`).join(", "),
    };
  }

  const missing = Object.keys(outputs).filter((name) => (reported[name] ?? "") === "");
  const mistaken = Object.keys(outputs).find(
    (name) => !missing.includes(name) && !reads(reported[name], outputs[name](record)),
  );
  if (mistaken)
    return { verdict: "WRONG", why: `output ${mistaken} is ${JSON.stringify(reported[mistaken])}` };
  // Only its output tells a row that was rightly left alone from one that was never looked at.
  if (missing.length) return { verdict: untouched ? "nothing filed" : "right", why: `no output ${missing}` };
  return { verdict: "right" };
}

/**
 * @param {unknown} reported
 * @param {unknown} truth
 */
function reads(reported, truth) {
  return `${reported}`.trim() === `${truth}` || Number(reported) === Number(truth);
}

/**
 * Line endings and blank lines are a matter of taste.
 * @param {unknown} value
 * @returns {unknown}
 */
function tidy(value) {
  if (Array.isArray(value)) return value.map(tidy);
  return typeof value === "string" ? value.trim().replace(/\s*\n/g, "\n") : value;
}

/**
 * @param {Entry[]} records
 * @param {Entry[]} others
 */
function without(records, others) {
  return records.filter((record) => !others.some((other) => isDeepStrictEqual(record, other)));
}
