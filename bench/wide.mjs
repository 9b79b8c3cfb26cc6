// Times the command line on big sheets and long histories, and fails if a cost grows faster than its job.
//
//   cargo build -p steadyhand-runtime --example seed
//   node bench/wide.mjs [FOLDER]
//
// Seeding takes minutes, so a FOLDER keeps the seeded homes for the next time. It needs GNU time.
// BENCH_ONLY picks one part: check, reruns or history.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { binary, placeIn } from "./product.mjs";

/** @typedef {{ wall: number, cpu: number, megabytes: number }} Cost */

const SEEDER = resolve(process.env.STEADYHAND_SEEDER ?? "target/debug/examples/seed");
const TRIES = Number(process.env.BENCH_TRIES ?? 3);
const GROWTH = 10;
/** A busy machine moves even CPU time by this factor. */
const NOISE = 1.5;
/** The least CPU time that GNU time can show. */
const TICK = 0.01;
const STEPS = 18;

const kept = process.argv[2];
const root = resolve(kept ?? mkdtempSync(join(tmpdir(), "steadyhand-wide-")));

/** @param {number} sections How many times the form is gone through. */
function toolText(sections) {
  const section = [
    "Select Warranty, then New claim.",
    "Enter {serial_number} in Serial number.",
    "Enter {purchase_date} in Purchase date.",
    "Enter {amount} in Amount.",
    "Enter {customer} in Customer.",
    "Enter {notes} in Notes.",
  ];
  const steps = [
    "Open http://127.0.0.1/claims.",
    ...Array(sections).fill(section).flat(),
    "Select Submit.",
    "Read the claim number as claim_number.",
  ];
  return `name: File claim
description: Files a claim and returns its number.
instructions: |
${steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n")}
inputs: { serial_number: text, purchase_date: date, amount: number, customer: text, notes: text }
outputs: { claim_number: text }
key: [serial_number]
`;
}

/** @param {number} rows */
function sheetText(rows) {
  const lines = Array.from(
    { length: rows },
    (_, row) =>
      `SN-${row},2026-03-${10 + (row % 19)},${row % 900}.50,Customer ${row},"Cracked, on arrival"\n`,
  );
  return `serial_number,purchase_date,amount,customer,notes\n${lines.join("")}`;
}

/**
 * Runs the product once. Its browser is a program that exits at once, so a row that ran would fail.
 * @param {string} folder
 * @param {string[]} args
 */
function timed(folder, args) {
  const { cwd, env } = placeIn(folder);
  const figures = join(folder, "time.txt");
  const command = ["-o", figures, "-f", "%e %U %S %M", binary, ...args];
  const { status, stdout, stderr, error } = spawnSync("time", command, {
    cwd,
    env: { ...env, STEADYHAND_BROWSER: "/bin/false" },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  assert.equal(status, 0, `${args.join(" ")}: ${error ?? stderr + stdout.slice(0, 2000)}`);
  const [wall, user, system, kilobytes] = readFileSync(figures, "utf8").split(" ").map(Number);
  return { stdout, wall, cpu: user + system, megabytes: kilobytes / 1024 };
}

/**
 * The least of each figure over the tries.
 * @param {string} folder
 * @param {string[]} args
 * @param {(stdout: string) => boolean} isRight
 * @returns {Cost}
 */
function measure(folder, args, isRight) {
  const tries = Array.from({ length: TRIES }, () => timed(folder, args));
  for (const { stdout } of tries) assert(isRight(stdout), `${args.join(" ")} gave ${stdout.slice(0, 300)}`);
  /** @param {keyof Cost} figure */
  const least = (figure) => Math.min(...tries.map((one) => one[figure]));
  return { wall: least("wall"), cpu: least("cpu"), megabytes: least("megabytes") };
}

/**
 * A folder whose home has filed every row of its sheet.
 * @param {number} rows
 * @param {number} steps Of each stored run.
 */
function seeded(rows, steps) {
  const folder = join(root, `${rows}-rows-${steps}-steps`);
  if (existsSync(join(folder, "seeded"))) return folder;
  assert(existsSync(SEEDER), `${SEEDER} is not there: cargo build -p steadyhand-runtime --example seed`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "tool.yaml"), toolText(1));
  writeFileSync(join(folder, "rows.csv"), sheetText(rows));
  execFileSync(SEEDER, ["tool.yaml", "rows.csv", String(steps)], placeIn(folder));
  // This also takes the one-off cost of tidying up after the seeder.
  timed(folder, ["run", "tool.yaml", "--rows", "rows.csv", "--out", "rows.xlsx"]);
  writeFileSync(join(folder, "seeded"), "");
  return folder;
}

/**
 * @param {string} text
 * @param {string} part
 */
function count(text, part) {
  return text.split(part).length - 1;
}

/** @param {number} steps */
function check(steps) {
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, "long.yaml"), toolText(Math.round((steps - 3) / 6)));
  return { check: measure(root, ["check", "long.yaml", "--json"], (text) => JSON.parse(text).ok) };
}

/** @param {number} rows */
function reruns(rows) {
  const folder = seeded(rows, 0);
  /** @param {string} format */
  const rerun = (format) => {
    const args = ["run", "tool.yaml", "--rows", `rows.${format}`, "--out", `out.${format}`, "--json"];
    return measure(folder, args, (text) => count(text, '"status":"skipped"') === rows);
  };
  const costs = { "rerun, CSV": rerun("csv"), "rerun, xlsx": rerun("xlsx") };
  assert.equal(count(readFileSync(join(folder, "out.csv"), "utf8"), ",skipped,"), rows);
  return costs;
}

/** @param {number} runs */
function history(runs) {
  const folder = seeded(runs, STEPS);
  const { run } = JSON.parse(timed(folder, ["runs", "list", "--json", "--limit", "1"]).stdout);
  /** @type {(args: string[], isRight: (stdout: string) => boolean) => Cost} */
  const cost = (args, isRight) => measure(folder, ["runs", ...args], isRight);
  return {
    "runs list": cost(["list"], (text) => count(text, "completed") === runs),
    "runs list --json": cost(["list", "--json"], (text) => count(text, '"completed"') === runs),
    "runs list --limit 50": cost(["list", "--limit", "50"], (text) => count(text, "completed") === 50),
    "runs show": cost(["show", run.slice(-12), "--json"], (text) => JSON.parse(text).steps.length === STEPS),
    "runs export": cost(["export", run, "--out", "run.html"], (text) => text.includes("run.html")),
    "runs audit": cost(["audit", "--json"], (text) => JSON.parse(text).runs === runs),
  };
}

/** @type {[(size: number) => Record<string, Cost>, number, string][]} */
const jobs = [
  [check, 9, "steps"],
  [reruns, 10_000, "rows"],
  [history, 1_000, "runs"],
];

/** @param {Cost} cost */
const cells = ({ wall, cpu, megabytes }) =>
  `${wall.toFixed(2)} | ${cpu.toFixed(2)} | ${megabytes.toFixed(0)}`;

console.log(`| Command | Size | Wall s | CPU s | MB | ${GROWTH}×: wall s | CPU s | MB | Growth |`);
console.log(`|${"---|".repeat(9)}`);
try {
  for (const [job, size, unit] of jobs) {
    if (process.env.BENCH_ONLY && process.env.BENCH_ONLY !== job.name) continue;
    const [usual, wide] = [job(size), job(size * GROWTH)];
    for (const [name, small] of Object.entries(usual)) {
      const large = wide[name];
      const inStep =
        large.cpu <= (small.cpu + TICK) * GROWTH * NOISE && large.megabytes <= small.megabytes * GROWTH;
      if (!inStep) process.exitCode = 1;
      console.log(
        `| ${name} | ${size} ${unit} | ${cells(small)} | ${cells(large)} | ${inStep ? "ok" : "FASTER THAN THE JOB"} |`,
      );
    }
  }
} finally {
  if (!kept) rmSync(root, { recursive: true, force: true });
}
