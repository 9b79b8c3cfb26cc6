// Times a batch into a desktop form on a private display, and fails unless every record is right.
//
//   scripts/with node desktop -- node bench/desktop.mjs [ROWS]

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { binary, placeIn } from "./product.mjs";

const TARGET_MS = 150;
const SHELVES = ["North", "South", "Cellar"];
const TOOL = `name: Add a part
description: Adds a part to the stock in the Stockroom app.
instructions: |
  Open Stockroom.
  Fill in the form.
  Click Save.
inputs: { part_number: text, name: text, quantity: number, shelf: text, fragile: boolean }
key: [part_number]
`;
/** Steps that send no input, and so would flatter the figure. */
const IDLE = ["finish", "submit", "launch"];

const count = Number(process.argv[2] ?? 40);
const parts = Array.from({ length: count }, (_, row) => [
  `P-${1000 + row}`,
  `Bracket, größe ${row}`,
  row + 1,
  SHELVES[row % 3],
  row % 2 === 0,
]);
const folder = mkdtempSync(join(tmpdir(), "steadyhand-bench-"));
const { cwd, env } = placeIn(folder);
const path = [fileURLToPath(new URL("../tests/desktop/bin", import.meta.url)), process.env.PATH].join(
  delimiter,
);

/** @param {string[]} words */
function steadyhand(...words) {
  const own = { ...env, PATH: path, HOME: folder, STEADYHAND_DISPLAY: "private" };
  const { status, stdout, stderr } = spawnSync(binary, [...words, "--json"], {
    cwd,
    env: own,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

/** @param {string} text */
const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

try {
  writeFileSync(join(folder, "tool.yaml"), TOOL);
  const rows = parts.map((part) => JSON.stringify(part).slice(1, -1));
  writeFileSync(
    join(folder, "rows.csv"),
    ["Part number,Name,Quantity,Shelf,Fragile", ...rows, ""].join("\n"),
  );
  const start = performance.now();
  const lines = jsonLines(steadyhand("run", "tool.yaml", "--rows", "rows.csv"));
  const elapsed = performance.now() - start;
  assert.deepEqual(jsonLines(readFileSync(join(folder, "stock.jsonl"), "utf8")), parts);

  /** @type {{ kind: string }[]} */
  const steps = lines.flatMap(({ run }) => JSON.parse(steadyhand("runs", "show", run)).steps);
  const inputs = steps.filter(({ kind }) => !IDLE.includes(kind)).length;
  const each = elapsed / inputs;
  console.log(
    `${count} right records in ${(elapsed / 1000).toFixed(1)} s, with the start of the display and the app`,
  );
  console.log(`${each.toFixed(0)} ms for each of ${inputs} fields and clicks (target: under ${TARGET_MS})`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
