// Files rows through the server while its browsers are killed and the site stalls, errs and signs it out.
//
//   node bench/soak.mjs [ROWS] [SEED]
//
// The rows go in ten batches, and a batch is resumed until it is complete. The site's own record is the judge.
// It needs Linux. On a busy machine, raise STEADYHAND_TIMEOUT from its 2 seconds.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { binary, placeIn } from "./product.mjs";
import { familyOf } from "./soak/processes.mjs";
import { ACCOUNT, MOMENTS, startSite } from "./soak/site.mjs";

const ROWS = Number(process.argv[2] ?? 2000);
const SEED = process.argv[3] ?? "1";
const TIMEOUT = Number(process.env.STEADYHAND_TIMEOUT ?? 2);
const TOKEN = "token-of-the-benchmark";
const ROWS_FOR_A_MISHAP = 16;
const MOST_RESUMES = 20;
/** Caches fill during the first three tenths. From then on, memory may grow by this much. */
const MOST_GROWTH = 1.25;
assert(Number.isInteger(ROWS) && ROWS >= 10, "ROWS must be a whole number, 10 or more");

let draws = 0;
/** From 0 up to 1, by the seed. */
const draw = () => createHash("sha256").update(`${SEED} ${draws++}`).digest().readUInt32BE() / 2 ** 32;

const folder = mkdtempSync(join(tmpdir(), "soak-"));
const temporary = join(folder, "tmp");
mkdirSync(temporary);
const place = placeIn(folder);
const env = {
  ...place.env,
  STEADYHAND_ADMIN_TOKEN: TOKEN,
  STEADYHAND_TIMEOUT: `${TIMEOUT}`,
  TMPDIR: temporary,
};
const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0"], {
  ...place,
  env,
  stdio: ["ignore", "pipe", "inherit"],
});
const exited = once(server, "exit");
const [greeting] = await once(createInterface({ input: server.stdout }), "line");
const family = familyOf(Number(server.pid), folder);

/** @type {Record<string, (visit: import("./soak/site.mjs").Visit) => unknown>} */
const MISHAPS = {
  "A stall": () => sleep((TIMEOUT + 0.5) * 1000),
  "An error": (visit) => visit.fail(),
  "A dropped connection": (visit) => visit.hangUp(),
  "A sign-out": (visit) => visit.signOut(),
  "Killed browsers": family.killBrowsers,
  "Killed tabs": family.killTabs,
  "Browsers killed a little later": () => void sleep(draw() * 300).then(family.killBrowsers),
};

// Each mishap comes at each moment equally often. It is due once the site has so many claims.
const kinds = Object.keys(MISHAPS).flatMap((name) => MOMENTS.map((moment) => ({ name, moment })));
const planned = Array.from({ length: Math.ceil(ROWS / ROWS_FOR_A_MISHAP / kinds.length) }, () => kinds)
  .flat()
  .map((kind) => ({ ...kind, due: Math.floor(draw() * ROWS * 0.95), hasCome: false }))
  .sort((one, other) => one.due - other.due);

const site = await startSite(async (moment, visit) => {
  const mishap = planned.find(
    (own) => !own.hasCome && own.moment === moment && own.due <= site.claims.length,
  );
  if (!mishap) return;
  mishap.hasCome = true;
  await MISHAPS[mishap.name](visit);
});

const rows = Array.from({ length: ROWS }, (_, row) => ({
  serial: `SN-${String(row + 1).padStart(6, "0")}`,
  customer: `Zoë O'Neil & Sons ${Math.floor(draw() * 1000)}`,
  amount: `${Math.floor(draw() * 900) + 1}.${Math.floor(draw() * 9) + 1}5`,
}));

const tool = {
  name: "File claim",
  description: "Files a claim in the portal and returns its number.",
  instructions: `Open ${site.url}/new and sign in.\nFill in the form.\nSelect Submit.\nRead the claim number as claim_number.`,
  verify: `Open ${site.url}/claims, search for {serial_number}, and read the claim number as claim_number.`,
  inputs: { serial_number: "text", customer: "text", amount: "number" },
  outputs: { claim_number: "text" },
  key: ["serial_number"],
  credentials: ["Portal"],
  // Longer than a stall, after which the site still saves.
  guardrails: { settling_delay: `${Math.ceil(TIMEOUT * 1.5) + 1}s` },
};

/**
 * @param {string} path
 * @param {unknown} [body] A text is sent as it is.
 * @returns {Promise<any>}
 */
async function call(path, body) {
  const reply = await fetch(`${greeting.split(" ").at(-1)}api/v1${path}`, {
    method: body ? "POST" : "GET",
    body: typeof body === "string" ? body : JSON.stringify(body),
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  const text = await reply.text();
  assert(reply.ok, `${path}: ${text}`);
  return JSON.parse(text).data;
}

/** Asks until there is nothing left, for a while. @param {() => string[]} left */
async function lingering(left) {
  for (let tries = 0; tries < 50 * TIMEOUT && left().length; tries++) await sleep(100);
  return left();
}

/** @param {string} batch */
async function ended(batch) {
  let [counts, since] = ["", performance.now()];
  for (;;) {
    const now = await call(batch);
    if (now.ended_at) return now;
    if (JSON.stringify(now.counts) !== counts)
      [counts, since] = [JSON.stringify(now.counts), performance.now()];
    assert(performance.now() - since < 60_000 * TIMEOUT, `The batch hangs: ${JSON.stringify(now)}`);
    await sleep(200);
  }
}

/** @param {string} batch @returns {Promise<any[]>} */
async function rowsOf(batch, after = "") {
  const page = await call(`${batch}/rows?limit=1000${after && `&cursor=${after}`}`);
  return page.length < 1000 ? page : [...page, ...(await rowsOf(batch, page.at(-1).id))];
}

const storePassword = () => call("/credentials", { name: "Portal", site: "127.0.0.1", ...ACCOUNT });

/** @type {Record<string, number>} */
const setbacks = {};

/** Gives the number of resumes that it took. @param {string} agent @param {string} tool_id @param {typeof rows} part */
async function file(agent, tool_id, part) {
  const sheet = ["Serial number,Customer,Amount", ...part.map((row) => Object.values(row).join())].join("\n");
  const upload_id = (await call("/uploads?name=rows.csv", sheet)).id;
  const batches = `${agent}/computer-use/batches`;
  const batch = `${batches}/${(await call(batches, { tool_id, sheet: { upload_id }, parallel: 2 })).id}`;
  for (let resumes = 0; ; resumes++) {
    const { status, error } = await ended(batch);
    const told = await rowsOf(batch);
    const undone = told.filter((row) => row.error);
    for (const { status, error } of undone) {
      const name = `${status} ${error.code}`;
      setbacks[name] = (setbacks[name] ?? 0) + 1;
    }
    if (status === "completed") {
      const numbers = new Map(site.claims.map(({ serial, number }) => [serial, number]));
      const reported = told.map((row) => row.outputs.claim_number);
      assert.deepEqual(
        reported,
        part.map(({ serial }) => numbers.get(serial)),
        "The results are not the site's",
      );
      return resumes;
    }
    assert(resumes < MOST_RESUMES, `Resuming does not help: ${JSON.stringify([error, undone[0]])}`);
    // A sign-out straight after a sign-in looks like a wrong password, which is not tried twice.
    if (JSON.stringify([error, undone]).includes("SIGN_IN_REJECTED")) await storePassword();
    await call(`${batch}/resume`, {});
  }
}

function judgeTheRecord() {
  const filed = site.claims.map(({ number: _, ...values }) => values);
  filed.sort((one, other) => one.serial.localeCompare(other.serial));
  const twice = filed.filter(({ serial }, at) => serial === filed[at - 1]?.serial);
  assert.deepEqual(twice, [], "Rows were filed twice");
  assert.deepEqual(filed, rows, "Rows were lost, or filed with wrong values");
}

try {
  await storePassword();
  const agent = `/agents/${(await call("/agents", { name: "Soak" })).id}`;
  const { id } = await call(`${agent}/computer-use-tools`, tool);
  const [start, memory] = [performance.now(), /** @type {number[]} */ ([])];
  console.log(
    "| Rows filed | Seconds | Mishaps | Resumes | Memory, MB | Open files |\n|---|---|---|---|---|---|",
  );
  for (let tenth = 0, resumes = 0; tenth < 10; tenth++) {
    resumes += await file(agent, id, rows.slice((ROWS * tenth) / 10, (ROWS * (tenth + 1)) / 10));
    memory.push(family.megabytes());
    const [seconds, mishaps] = [
      (performance.now() - start) / 1000,
      planned.filter((own) => own.hasCome).length,
    ];
    const figures = [site.claims.length, seconds, mishaps, resumes, memory[tenth], family.openFiles()];
    console.log(`| ${figures.map(Math.round).join(" | ")} |`);
  }
  console.log("\nRows that needed a resume:", setbacks);
  judgeTheRecord();
  assert.equal(await file(agent, id, rows), 0, "The whole sheet, sent again, was not skipped");
  judgeTheRecord();

  const [warm, last] = [Math.max(...memory.slice(0, 3)), Math.min(...memory.slice(-2))];
  assert(last <= warm * MOST_GROWTH, `Memory grew from ${warm} to ${last} MB`);
  assert.deepEqual(await lingering(family.strays), [], "Processes were left");
  assert.deepEqual(await lingering(() => readdirSync(temporary)), [], "Temporary files were left");
  server.kill();
  assert.deepEqual(await exited, [0, null], "The server did not stop cleanly");
  const kept = readdirSync(join(folder, "home"), { recursive: true, encoding: "utf8" });
  assert.deepEqual(
    kept.filter((name) => /\.tmp|unfinished|partial/.test(name)),
    [],
    "Unfinished files were left",
  );
  console.log(execFileSync(binary, ["runs", "audit"], { ...place, encoding: "utf8" }).trim());
  console.log(`Each of the ${ROWS} rows was filed once, with its own values. No process or file was left.`);
  rmSync(folder, { recursive: true });
} catch (error) {
  console.error(`The home is kept in ${folder}`);
  throw error;
} finally {
  server.kill();
  site.stop();
}
