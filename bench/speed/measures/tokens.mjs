// What an assistant has to read, in o200k_base tokens. No driver is charged for a stale observation.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { storeCredential } from "../../product.mjs";
import { agentBrowser, hintedAgentBrowser } from "../assistants/agent-browser.mjs";
import { devtoolsMcp } from "../assistants/devtools-mcp.mjs";
import { playwrightMcp } from "../assistants/playwright-mcp.mjs";
import { steadyhand } from "../assistants/steadyhand.mjs";
import { withTabs } from "../assistants/tabs.mjs";
import { scratchFolder, wants } from "../settings.mjs";
import { checkRecord } from "../sites/job.mjs";
import { large, start } from "../sites/plain/job.mjs";
import { claimSteps, portalJob } from "../sites/portal/job.mjs";
import { takeTurns } from "../turns.mjs";

/** @typedef {import("../assistants/session.mjs").Assistant} Assistant */

const ONCE = { rounds: 1, warmUp: false };
const HALF = { group: "Tokens to read", unit: "tokens", target: 2 };

/** @type {import("../verdict.mjs").Measure} */
export async function* tokens() {
  // Loaded here, so that the type check needs none of this folder's packages.
  /** @type {{ countTokens(text: string): number }} */
  const { countTokens } = createRequire(import.meta.url)("gpt-tokenizer/encoding/o200k_base");
  /**
   * @param {Assistant} agentBrowser
   * @param {(assistant: Assistant) => Promise<string>} read
   */
  const count = (agentBrowser, read) =>
    takeTurns([steadyhand, playwrightMcp, agentBrowser, devtoolsMcp], ONCE, async (assistant) => ({
      value: countTokens(await read(assistant)),
    }));

  if (wants("BENCH_SITES", "plain")) {
    yield {
      ...HALF,
      title: "First look at the page of 5,000 rows",
      series: await count(agentBrowser, firstLook),
    };
  }
  if (wants("BENCH_SITES", "portal")) {
    // Being told what to wait for is no help with size, so here it competes.
    const waiting = { ...hintedAgentBrowser, name: "agent-browser, controls only", hinted: false };
    yield {
      ...HALF,
      title: "All replies in one claim in the demo portal",
      series: await count(waiting, wholeClaim),
    };
  }
}

/** @param {Assistant} assistant */
async function firstLook(assistant) {
  const site = await start();
  return withTabs(async (tabOf) => {
    const { text } = await (await tabOf(assistant)).open(site.url + large.path, large);
    assert(text.includes(large.firstButton), `The observation lacks the button "${large.firstButton}"`);
    return text;
  }).finally(site.stop);
}

/** @param {Assistant} assistant */
async function wholeClaim(assistant) {
  const { folder, remove } = scratchFolder();
  const site = await portalJob.start(folder);
  const { username = "", password = "" } = site;
  return withTabs(
    async (tabOf) => {
      const { answers } = await portalJob.batch(site, 1, folder);
      const tab = await tabOf(assistant);
      const replies = [(await tab.open(site.url, { shows: "Password", controlsOnly: true })).text];
      for (const step of claimSteps(site, answers[0].entry)) replies.push((await tab.take(step)).text);
      const outputs = { claim_number: replies.at(-1)?.match(/WC-\d+/)?.[0] };
      await checkRecord(site, [], answers, [{ row: 1, outputs }]);
      return [...replies, (await tab.session.finish?.()) ?? ""].join("\n");
    },
    (started, home) => started === steadyhand && storeCredential(home, { username, password }),
  ).finally(() => site.stop().then(remove));
}
