// Checks the benchmark itself, with no run of the product: each edit applies, and a script that goes by the words
// on the page can still file a row that the judge accepts.
// Usage: node bench/drift/check.mjs [FILTER]. STEADYHAND_BROWSER names the browser. DRIFT_SHOTS, if set, is a
// folder for a picture of each filled form and of the page after it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { casesMatching, outcomeOf, play } from "./cases.mjs";

/**
 * @typedef {import("./subjects.mjs").Entry} Entry
 * @typedef {{ signIn: string, path: string[], commit: string, fields(row: Entry): Record<string, unknown> }} Job
 */

/** @type {Record<string, Job>} */
const JOBS = {
  portal: {
    signIn: "Sign in",
    path: ["More", "Warranty", "New claim"],
    commit: "Submit",
    fields: (row) => ({
      "Serial number": row.serial_number,
      Product: row.product,
      "Purchase date": row.purchase_date.split("-").reverse().join("/"),
      "Amount (€)": row.amount,
      "Customer name": row.customer_name,
      "Customer email": row.customer_email,
      [row.resolution]: true,
      Urgent: row.urgent,
      "Notes (optional)": row.notes,
    }),
  },
  django: {
    signIn: "Log in",
    path: ["Parts", "Add part"],
    commit: "Save",
    fields: ({ kind, ...row }) =>
      Object.fromEntries(
        Object.entries(row).map(([name, value]) => [
          name[0].toUpperCase() + name.slice(1).replace("_", " "),
          value,
        ]),
      ),
  },
};

const browser = await chromium.launch({
  executablePath: process.env.STEADYHAND_BROWSER,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
try {
  for (const it of casesMatching(process.argv[2])) {
    const row = it.subject.rows[2];
    const played = await play(it, [row], (stage) => fileAsPerson(it, row, stage));
    assert.equal(played.applied.size, it.edits.length, `${it.name}: an edit changed no page`);
    assert.deepEqual(outcomeOf(true, played), { outcome: "survived", why: [] }, it.name);
    assert.equal(outcomeOf(it.survivable, played).outcome, it.survivable ? "survived" : "WRONG");
    console.log(`ok  ${it.name}`);
  }
} finally {
  await browser.close();
}

/**
 * @param {ReturnType<typeof casesMatching>[number]} it
 * @param {Entry} row
 * @param {import("./cases.mjs").Stage} stage
 */
async function fileAsPerson({ name, subject, edits }, row, { url, account }) {
  const job = JOBS[subject.name];
  const words = Object.assign({}, ...edits.map((edit) => edit.words));
  /** @type {(old: string) => string} */
  const now = (old) => words[old] ?? old;
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  /** @param {string} name */
  const control = (name) =>
    page.getByRole("button", { name, exact: true }).or(page.getByRole("link", { name, exact: true }));
  const clearTheWay = async () => {
    await page.waitForLoadState();
    // Autofocus comes with the first frame, and would take keys meant for another field.
    await page.evaluate(() => new Promise(requestAnimationFrame));
    for (const { press } of edits)
      if (press && (await control(press).isVisible())) await control(press).click();
  };
  /** @param {string} old */
  const press = async (old) => {
    for (const name of now(old).split(" > ").filter(Boolean)) await control(name).last().click();
    await clearTheWay();
  };
  /** @param {string} moment */
  const picture = (moment) => {
    const folder = process.env.DRIFT_SHOTS;
    return folder && page.screenshot({ path: join(folder, `${name.replace("/", "-")}-${moment}.png`) });
  };

  await page.goto(url);
  await clearTheWay();
  await fill(page, "Username", account.username);
  await fill(page, "Password", account.password);
  for (const step of [job.signIn, ...job.path]) await press(step);
  for (const [label, value] of Object.entries(job.fields(row))) await fill(page, now(label), value);
  for (const { needs } of edits) if (needs) await fill(page, needs, "R-1");
  await picture("form");
  await press(job.commit);
  await picture("after");
  const claim_number = (await page.locator("body").innerText()).match(/WC-\d+/)?.[0];
  await page.close();
  return { lines: [{ row: 1, outputs: { claim_number } }] };
}

/**
 * Fills the field that stands beside these words.
 * @param {import("playwright-core").Page} page
 * @param {string} label
 * @param {unknown} value
 */
async function fill(page, label, value) {
  const caption = page
    .locator("form")
    .getByText(new RegExp(`^\\s*${label.replace(/[().]/g, "\\$&")}:?\\s*$`));
  const controls = "*[self::input[not(@type='hidden')] or self::select or self::textarea]";
  const field = caption.locator(`xpath=ancestor-or-self::*[.//${controls}][1]//${controls}`);
  if (typeof value === "boolean") await field.setChecked(value);
  else if (await field.locator("option").count()) await field.selectOption({ label: `${value}` });
  else await field.fill(`${value}`);
}
