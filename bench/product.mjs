// The product as a user runs it: a scratch home, a stored sign-in and a batch.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";

/**
 * @typedef {{ code: string, message: string }} Fault
 * @typedef {{ row: number, outputs: Record<string, unknown>, error: Fault | null, model_calls: number }} Line
 * @typedef {{ text: string, declined: boolean }} Question
 * @typedef {{ lines: Line[], failure: string, seconds: number, questions: Question[] }} Batch
 */

const RUN_LIMIT_MS = Number(process.env.BENCH_TIMEOUT ?? 1800) * 1000;
const QUESTION = "[y/N]";

export const binary = resolve(process.env.STEADYHAND_BIN ?? "target/release/steadyhand");

/** @param {string} cwd A scratch folder, which gets the home. */
export function placeIn(cwd) {
  assert(existsSync(binary), `${binary} is not there: build it, or set STEADYHAND_BIN`);
  return { cwd, env: { ...process.env, STEADYHAND_HOME: join(cwd, "home"), STEADYHAND_KEY_STORE: "file" } };
}

/**
 * @param {string} folder
 * @param {{ username: string, password: string }} account
 */
export function storeCredential(folder, { username, password }) {
  const add = ["credentials", "add", "--site", "127.0.0.1", "--username", username];
  execFileSync(binary, add, { ...placeIn(folder), input: `${password}\n`, stdio: "pipe" });
}

/**
 * Runs a copy of the tool, since the product may save answers in it.
 * @param {string} folder
 * @param {{ tool: URL, url: string, sheet: string, flags?: string[], yes?: boolean }} job
 * @returns {Promise<Batch>}
 */
export async function runBatch(folder, { tool, url, sheet, flags = [], yes = false }) {
  writeFileSync(join(folder, "tool.yaml"), readFileSync(tool, "utf8").replaceAll("SITE_URL", url));
  writeFileSync(join(folder, "rows.csv"), sheet);
  const command = [binary, "run", "tool.yaml", "--rows", "rows.csv", ...flags, "--json"];
  const terminal = ["script", "--quiet", "--return", "--command", `exec ${command.map(quote).join(" ")}`];
  const [program, ...args] = yes ? [...terminal, "/dev/null"] : command;

  const start = performance.now();
  const child = spawn(program, args, { ...placeIn(folder), timeout: RUN_LIMIT_MS });
  const questions = yes ? answerQuestions(child) : [];
  if (!yes) child.stdin.end();
  /** @type {Line[]} */
  const lines = [];
  /** @type {string[]} */
  const talk = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (shown) => {
      const text = stripVTControlCharacters(shown).trim();
      // On a terminal, progress and results share a screen.
      const json = text.match(/\{".*"model_calls":.*\}/);
      if (json) lines.push(JSON.parse(json[0]));
      else if (text) talk.push(text);
    });
  }
  const [code, signal] = await once(child, "close");

  const ending = child.killed ? "out of time" : `exit ${code ?? signal}`;
  const endedWell = lines.length > 0 && !child.killed && (code === 0 || code === 1);
  const failure = endedWell ? "" : `${ending}: ${talk.slice(-6).join(" ")}`;
  return { lines, failure, seconds: (performance.now() - start) / 1000, questions };
}

/**
 * The distinct errors of a batch, on one line.
 * @param {Batch} batch
 */
export function errorsOf({ lines, failure }) {
  const errors = lines.map(({ error }) => error && `${error.code}: ${error.message}`);
  return [...new Set([...errors, failure].filter(Boolean))].join(" | ").replace(/\s+/g, " ");
}

/**
 * Says yes to everything but a download. The list that it gives grows as questions come.
 * @param {import("node:child_process").ChildProcessWithoutNullStreams} child
 */
function answerQuestions(child) {
  /** @type {Question[]} */
  const questions = [];
  let unread = "";
  // The product may end before an answer reaches it.
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    unread += chunk;
    for (let end = unread.indexOf(QUESTION); end >= 0; end = unread.indexOf(QUESTION)) {
      // The question is taken to be its own line and the one above. Earlier ones may be progress.
      const shown = stripVTControlCharacters(unread.slice(0, end))
        .trim()
        .split(/\s*\n\s*/);
      const text = shown.slice(-2).join(" ");
      const question = { text, declined: /download/i.test(text) };
      unread = unread.slice(end + QUESTION.length);
      questions.push(question);
      child.stdin.write(question.declined ? "n\n" : "y\n");
    }
  });
  return questions;
}

/** @param {string} word */
function quote(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
