// Milliseconds from an assistant's call until an observation shows its effect.

import { setTimeout as sleep } from "node:timers/promises";
import { agentBrowser, hintedAgentBrowser, patientAgentBrowser } from "../assistants/agent-browser.mjs";
import { devtoolsMcp } from "../assistants/devtools-mcp.mjs";
import { patientPlaywrightMcp, playwrightMcp } from "../assistants/playwright-mcp.mjs";
import { steadyhand } from "../assistants/steadyhand.mjs";
import { withTabs } from "../assistants/tabs.mjs";
import { roundsOr, wants } from "../settings.mjs";
import { checkRecord } from "../sites/job.mjs";
import { large as largePage, plainSteps, start as startPlain } from "../sites/plain/job.mjs";
import { search } from "../sites/react/job.mjs";
import { untunedSteps } from "../sites/untuned/job.mjs";
import { vueSteps } from "../sites/vue/job.mjs";
import { takeTurns } from "../turns.mjs";

const GROUP = "One step, until the next observation";
/** Stands for the model's turn, and lets earlier work and animations end before the clock starts. */
const PAUSE_MS = 150;
const PEERS = [playwrightMcp, agentBrowser, devtoolsMcp];
const WAITING_PEERS = [patientPlaywrightMcp, patientAgentBrowser, hintedAgentBrowser];

/** @type {import("../verdict.mjs").Measure} */
export async function* steps() {
  yield* await withTabs(async (tabOf) => {
    const comparisons = [];
    for (const scenario of [...plainSteps, search, ...vueSteps, ...untunedSteps]) {
      if (!wants("BENCH_SITES", scenario.site)) continue;
      const series = await timeStep(scenario, tabOf);
      comparisons.push({ group: GROUP, title: scenario.title, unit: "ms", target: 2, series });
    }
    return comparisons;
  });
}

/**
 * @param {import("../sites/job.mjs").Scenario} scenario
 * @param {import("../assistants/tabs.mjs").TabOf} tabOf
 */
async function timeStep({ start, path, shows, delay = 0, turn }, tabOf) {
  const site = await start();
  let turns = 0;
  return takeTurns([steadyhand, ...PEERS, ...WAITING_PEERS], { rounds: roundsOr(7) }, async (assistant) => {
    const { before = [], step, answer } = turn(++turns);
    const tab = await tabOf(assistant);
    const records = await site.records();
    await tab.open(site.url + path, { shows });
    for (const earlier of before) await sleep(PAUSE_MS).then(() => tab.take(earlier));
    await sleep(PAUSE_MS);
    const { ms, stale } = await tab.take(step);
    await checkRecord(site, records, answer ? [answer] : [], []);
    return { value: ms - delay, stale };
  }).finally(site.stop);
}

/** @type {import("../verdict.mjs").Measure} */
export async function* large() {
  if (!wants("BENCH_SITES", "plain")) return;
  const site = await startPlain();
  const drivers = [steadyhand, ...PEERS.map((peer) => ({ ...peer, slow: true }))];
  const series = await withTabs((tabOf) =>
    takeTurns(drivers, { rounds: roundsOr(7) }, async (assistant, round) => {
      const tab = await tabOf(assistant);
      if (!round) await tab.open(site.url + largePage.path, largePage);
      await sleep(PAUSE_MS);
      const { ms, stale } = await tab.take(largePage.step(round + 1));
      return { value: ms, stale };
    }),
  ).finally(site.stop);
  yield { group: GROUP, title: "A click on a page of 5,000 rows", unit: "ms", target: 20, series };
}

/** @type {import("../verdict.mjs").Measure} */
export async function* start() {
  if (!wants("BENCH_SITES", "plain")) return;
  const site = await startPlain();
  const series = await takeTurns([steadyhand, ...PEERS], { rounds: roundsOr(5) }, (assistant) =>
    withTabs(async (tabOf) => {
      const started = performance.now();
      await (await tabOf(assistant)).open(site.url, { shows: "Submit" });
      return { value: performance.now() - started };
    }),
  ).finally(site.stop);
  yield {
    group: "Starting",
    title: "From no process to the first observation",
    unit: "ms",
    target: 1,
    series,
  };
}
