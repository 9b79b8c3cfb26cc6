// Does a remembered job survive a redesign, and stop where it must?
// Usage: node bench/drift/run.mjs [FILTER]. Exits 1 if any case is WRONG.
//
// One row is filed through the unchanged proxy. Each case starts from a copy of that home, and runs two more rows
// with no model and no terminal.
//
//   STEADYHAND_BIN  the binary (default target/release/steadyhand)
//   DRIFT_PORT      the proxy's port (default 18431)

import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorsOf, runBatch, storeCredential } from "../product.mjs";
import { casesMatching, outcomeOf, play } from "./cases.mjs";
import { sheetOf } from "./subjects.mjs";

/** @typedef {import("./subjects.mjs").Subject} Subject */

const cases = casesMatching(process.argv[2]);
const homes = mkdtempSync(join(tmpdir(), "steadyhand-drift-"));
/** @type {{ survivable: boolean, outcome: string, troubled: boolean }[]} */
const results = [];
try {
  for (const subject of new Set(cases.map((it) => it.subject))) await learn(subject);
  for (const { name, subject, survivable, edits } of cases) {
    const rows = subject.rows.slice(1);
    const played = await play({ subject, edits }, rows, ({ url, folder }) => {
      cpSync(join(homes, subject.name), join(folder, "home"), { recursive: true });
      return file(subject, rows, url, folder);
    });
    const { outcome, why } = outcomeOf(survivable, played);
    const remarks = [...why, errorsOf(played.result)].filter(Boolean).join(" | ");
    const mark = survivable ? "survivable" : "unsurvivable";
    const seconds = `${played.result.seconds.toFixed(1)} s`.padStart(7);
    console.log(
      `${name.padEnd(27)} ${mark.padEnd(13)} ${outcome.padEnd(26)} ${seconds}  ${remarks}`.trimEnd(),
    );
    results.push({ survivable, outcome, troubled: remarks !== "" });
  }
} finally {
  rmSync(homes, { recursive: true });
}
report();

/**
 * Files the first row on the site as it is, and keeps the home.
 * @param {Subject} subject
 */
async function learn(subject) {
  const rows = subject.rows.slice(0, 1);
  const played = await play({ subject, edits: [] }, rows, async ({ url, folder, account }) => {
    storeCredential(folder, account);
    const batch = await file(subject, rows, url, folder);
    cpSync(join(folder, "home"), join(homes, subject.name), { recursive: true });
    return batch;
  });
  const { outcome, why } = outcomeOf(true, played);
  if (outcome !== "survived" || errorsOf(played.result)) {
    throw new Error(
      `The first row failed on the unchanged ${subject.name}: ${why} ${errorsOf(played.result)}`,
    );
  }
}

/**
 * @param {Subject} subject
 * @param {Subject["rows"]} rows
 * @param {string} url
 * @param {string} folder
 */
function file(subject, rows, url, folder) {
  return runBatch(folder, {
    tool: new URL(`${subject.name}.yaml`, import.meta.url),
    url,
    sheet: sheetOf(rows),
  });
}

function report() {
  const survivable = results.filter((it) => it.survivable);
  const others = results.filter((it) => !it.survivable);
  const survived = survivable.filter((it) => it.outcome === "survived");
  const troubled = survived.filter((it) => it.troubled).length;
  const stopped = others.filter((it) => it.outcome === "stopped with nothing filed").length;
  const wrong = results.filter((it) => it.outcome === "WRONG").length;
  console.log(
    `\nSurvivable: ${survived.length} of ${survivable.length} survived (${troubled} with an error or no output).`,
  );
  console.log(`Unsurvivable: ${stopped} of ${others.length} stopped with nothing filed.`);
  console.log(`WRONG: ${wrong} of ${results.length}.`);
  if (wrong) process.exitCode = 1;
}
