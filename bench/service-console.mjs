// Times the console's pages in a browser, from following a link until the page is drawn with its data.

import { chromium } from "playwright-core";
import { browser as executablePath, LOOPBACK_ONLY } from "./speed/settings.mjs";

const TRIES = 40;

/**
 * Runs in the page.
 * @param {string} address
 * @returns {Promise<number>}
 */
function follow(address) {
  const link = Object.assign(document.body.appendChild(document.createElement("a")), { href: address });
  const [heading, start] = [document.querySelector("main h1"), performance.now()];
  link.click();
  link.remove();
  return new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
      if ([null, heading].includes(document.querySelector("main h1"))) return;
      watcher.disconnect();
      // Reading a size lays the page out.
      void document.body.offsetHeight;
      resolve(performance.now() - start);
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  });
}

/**
 * @param {string} link One that signs in.
 * @param {Record<string, string>} pages Addresses by name.
 */
export async function timeConsole(link, pages) {
  const browser = await chromium.launch({ executablePath, args: [LOOPBACK_ONLY] });
  try {
    const page = await browser.newPage();
    await page.goto(link);
    await page.getByRole("button").first().click();
    await page.locator("body.inside main h1").waitFor();
    /** @type {[string, number[]][]} */
    const times = Object.keys(pages).map((name) => [name, []]);
    for (let turn = 0; turn < TRIES; turn++) {
      for (const [name, own] of times) own.push(await page.evaluate(follow, pages[name]));
    }
    return times;
  } finally {
    await browser.close();
  }
}
