// The demo's job as a developer would script it: the tool file's steps, with no evidence kept.
// Usage: node playwright.mjs PORTAL_URL SHEET [--stay]. Prints a line for each row, as `steadyhand run --json` does.
// More is on every page, so with --stay a row takes the short cut of not opening the portal first.

import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";

const [url, sheet, stay] = process.argv.slice(2);
const { STEADYHAND_BROWSER, PORTAL_USERNAME = "", PORTAL_PASSWORD = "" } = process.env;
const rows = /** @type {Record<string, string>[]} */ (parse(readFileSync(sheet), { columns: true }));

const browser = await chromium.launch({
  executablePath: STEADYHAND_BROWSER,
  // The browser can reach nothing but the portal.
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });

await page.goto(url);
await page.getByLabel("Username").fill(PORTAL_USERNAME);
await page.getByLabel("Password").fill(PORTAL_PASSWORD);
await page.getByRole("button", { name: "Sign in" }).click();

for (const row of rows) {
  console.log(JSON.stringify(await file(row)));
}
await browser.close();

/** @param {Record<string, string>} row */
async function file(row) {
  if (!stay && row !== rows[0]) await page.goto(url, { waitUntil: "domcontentloaded" });
  await page.getByRole("button", { name: "More" }).click();
  await page.getByRole("link", { name: "Warranty" }).click();
  await page.getByRole("link", { name: "New claim" }).click();

  await page.getByLabel("Serial number").fill(row["Serial number"]);
  await page.getByLabel("Product").selectOption({ label: row.Product });
  await page.getByLabel("Purchase date").fill(row["Purchase date"].split("-").reverse().join("/"));
  await page.getByLabel("Amount").fill(row.Amount);
  await page.getByLabel("Customer name").fill(row["Customer name"]);
  await page.getByLabel("Customer email").fill(row["Customer email"]);
  await page.getByRole("radio", { name: row.Resolution }).check();
  if (row.Urgent === "yes") await page.getByLabel("Urgent").check();
  if (row.Notes) await page.getByLabel("Notes").fill(row.Notes);
  await page.getByRole("button", { name: "Submit" }).click();

  const answer = await page
    .getByText(/^WC-\d+$/)
    .or(page.getByRole("alert"))
    .innerText();
  return answer.startsWith("WC-")
    ? { status: "completed", outputs: { claim_number: answer }, error: null }
    : { status: "failed", outputs: {}, error: { message: answer } };
}
