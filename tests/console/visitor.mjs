// A person at the console, in the installed Chromium. With CONSOLE_PICTURES set to a folder, each page that
// is inspected is also pictured there: wide and narrow, light and dark.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

const WIDE = { width: 1360, height: 860 };
const NARROW = { width: 375, height: 760 };
const PICTURES = process.env.CONSOLE_PICTURES;
const LOOKS = [
  [NARROW, "dark"],
  ...(PICTURES
    ? [
        [NARROW, "light"],
        [WIDE, "dark"],
      ]
    : []),
  [WIDE, "light"],
];

/** The browser logs every refused call. These two are how the console learns that there is no sign-in, or no screen. */
const ORDINARY = [/status of 401.*\/me$/, /status of 409.*\/screen$/];

const LOOPBACK_ONLY = "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
const executablePath = process.env.STEADYHAND_BROWSER || onPath.find(existsSync);

/** Runs `story` with a way to open windows, each with cookies of its own, and fails on any error in one. */
export async function visit(story) {
  const browser = await chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: [LOOPBACK_ONLY],
  });
  const complaints = [];
  const pages = [];
  const unexpected = () => complaints.filter((text) => !ORDINARY.some((pattern) => pattern.test(text)));
  async function open(address) {
    const page = await browser.newPage({
      viewport: WIDE,
      locale: "en-GB",
      timezoneId: "Europe/Berlin",
      reducedMotion: "reduce",
    });
    page.setDefaultTimeout(180_000);
    // A breach of the content security policy is logged as an error too.
    page.on(
      "console",
      (message) =>
        message.type() === "error" && complaints.push(`${message.text()} ${message.location().url}`),
    );
    page.on("pageerror", (error) => complaints.push(error.stack));
    pages.push(page);
    await page.goto(address);
    return visitor(page, complaints);
  }
  try {
    await story(open);
    assert.deepEqual(unexpected(), []);
  } catch (error) {
    for (const page of pages) console.error(page.url(), await page.locator("body").innerText());
    console.error(unexpected());
    throw error;
  } finally {
    await browser.close();
  }
}

function visitor(page, complaints) {
  /** An open dialog hides the page behind it. */
  const front = page.locator("dialog[open], body:not(:has(dialog[open]))");
  const named = (role, name) => front.getByRole(role, { name, exact: true }).first();
  const field = (label) => front.getByLabel(label, { exact: true }).last();
  const sees = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
  return {
    page,
    field,
    sees,
    press: (name) => named("button", name).click(),
    follow: (name) => named("link", name).click(),
    reaches: (name) => page.getByRole("heading", { name, exact: true }).first().waitFor(),
    tick: (name) => front.getByRole("checkbox", { name }).first().check(),
    async fill(values) {
      for (const [label, value] of Object.entries(values)) await field(label).fill(value);
    },
    /** The last call was refused, and the page says so in these words. */
    async isRefused(words) {
      await sees(words);
      const at = complaints.findLastIndex((text) => /status of 4\d\d/.test(text));
      assert.notEqual(at, -1);
      complaints.splice(at, 1);
    },
    async inspect(name) {
      await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
      for (const [size, colorScheme] of LOOKS) {
        await page.setViewportSize(size);
        await page.emulateMedia({ colorScheme });
        const look = `${name}-${size === WIDE ? "wide" : "narrow"}-${colorScheme}`;
        await page.evaluate(() => scrollTo(0, 0));
        if (PICTURES) await page.screenshot({ path: join(PICTURES, `${look}.png`), fullPage: true });
        const faults = await page.evaluate(async () => {
          const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
          const found = violations.flatMap(({ id, nodes }) =>
            nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
          );
          return document.documentElement.scrollWidth > innerWidth
            ? [...found, "it scrolls sideways"]
            : found;
        });
        complaints.push(...faults.map((fault) => `${look}: ${fault}`));
      }
    },
  };
}

/** A file for an upload. */
export const csv = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
