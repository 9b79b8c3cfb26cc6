// A job as a developer would script it with Playwright: the tool file's steps, with no evidence kept.
// Usage: node script.mjs SITE URL SHEET [--stay] [--contexts N]. Prints a line a row, as `steadyhand run --json` does.
// With --stay, a row starts where the last one ended, without opening the site again.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";
import { browser as executablePath, LOOPBACK_ONLY, VIEWPORT as viewport } from "./settings.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { stay: { type: "boolean" }, contexts: { type: "string", default: "1" } },
});
const [site, url, sheet] = positionals;
const { SITE_USERNAME = "", SITE_PASSWORD = "" } = process.env;
/** @type {import("./sites/job.mjs").Script} */
const { signIn, file } = (await import(`./sites/${site}/script.mjs`)).script;
const rows = /** @type {Record<string, string>[]} */ (
  parse(readFileSync(sheet), { columns: true })
).entries();

const browser = await chromium.launch({ executablePath, args: [LOOPBACK_ONLY] });
const first = await open(await browser.newPage({ viewport }));
await signIn?.(first, SITE_USERNAME, SITE_PASSWORD);
const others = Number(values.contexts) - 1;
// Further contexts share the one sign-in.
const storageState = others ? await first.context().storageState() : undefined;
await Promise.all([
  work(first),
  ...Array.from({ length: others }, async () =>
    work(await open(await browser.newPage({ viewport, storageState }))),
  ),
]);
await browser.close();

/** @param {import("playwright-core").Page} page */
async function open(page) {
  await page.goto(url, { waitUntil: "domcontentloaded" });
  return page;
}

/** @param {import("playwright-core").Page} page Takes rows from the queue that all contexts share. */
async function work(page) {
  let justOpened = true;
  for (const [index, row] of rows) {
    if (!justOpened && !values.stay) await open(page);
    justOpened = false;
    console.log(JSON.stringify({ row: index + 1, outputs: await file(page, row) }));
  }
}
