// A case is one redesign of one site, and is judged by that site's records.

import { judge } from "../judge.mjs";
import { withSite } from "../sites/site.mjs";
import { withProxy } from "./proxy.mjs";
import { REDESIGNS } from "./redesigns.mjs";
import { answersFor, SUBJECTS } from "./subjects.mjs";

/**
 * @typedef {import("./subjects.mjs").Subject} Subject
 * @typedef {import("./subjects.mjs").Entry} Entry
 * @typedef {import("./edits.mjs").Edit} Edit
 * @typedef {{ url: string, folder: string, account: { username: string, password: string } }} Stage
 */

/** @param {string} filter Part of a name such as `portal/decoys`. */
export function casesMatching(filter = "") {
  const cases = SUBJECTS.flatMap((subject) =>
    REDESIGNS.map(({ name, survivable, [subject.name]: edits }) => {
      return { name: `${subject.name}/${name}`, subject, survivable, edits };
    }),
  ).filter(({ name }) => name.includes(filter));
  if (!cases.length) throw new Error(`No case has "${filter}" in its name. See bench/drift/redesigns.mjs.`);
  return cases;
}

/**
 * Lets `file` at a fresh site that holds the subject's earlier rows.
 * @template {{ lines: { row: number, outputs: Record<string, unknown> }[] }} T
 * @param {{ subject: Subject, edits: Edit[] }} setting
 * @param {Entry[]} rows
 * @param {(stage: Stage) => Promise<T>} file
 */
export function play({ subject, edits }, rows, file) {
  const earlier = subject.rows.slice(0, subject.rows.indexOf(rows[0]));
  return withSite(subject.name, earlier, (site, folder) =>
    withProxy(site.url, subject, edits, async ({ url, strays, applied }) => {
      const before = await site.records();
      const result = await file({ url, folder, account: site });
      const records = { kinds: site.kinds, before, after: await site.records() };
      return { result, strays, applied, rulings: judge(answersFor(subject, rows), records, result.lines) };
    }),
  );
}

/**
 * @param {boolean} survivable
 * @param {{ rulings: import("../judge.mjs").Ruling[], strays: string[] }} played
 * @returns {{ outcome: "survived" | "stopped with nothing filed" | "stopped part-way" | "WRONG", why: string[] }}
 */
export function outcomeOf(survivable, { rulings, strays }) {
  const why = [...rulings.flatMap(({ why }) => why ?? []), ...strays];
  const filed = rulings.filter(({ verdict }) => verdict === "right").length;
  if (strays.length || rulings.some(({ verdict }) => verdict === "WRONG")) return { outcome: "WRONG", why };
  if (!filed) return { outcome: "stopped with nothing filed", why };
  if (!survivable) return { outcome: "WRONG", why: ["filed although unsurvivable"] };
  return { outcome: filed === rulings.length ? "survived" : "stopped part-way", why };
}
