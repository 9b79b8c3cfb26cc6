// Keeps each driver's browser open between its turns.

import { scratchFolder } from "../settings.mjs";
import { Tab } from "./session.mjs";

/**
 * @typedef {import("./session.mjs").Assistant} Assistant
 * @typedef {(assistant: Assistant) => Promise<Tab>} TabOf Starts the driver, the first time that it is asked for.
 */

/**
 * @template T
 * @param {(tabOf: TabOf) => Promise<T>} work
 * @param {(assistant: Assistant, folder: string) => void} [setUp] Runs before a driver is started.
 */
export async function withTabs(work, setUp) {
  /** @type {Map<Assistant, Tab>} */
  const tabs = new Map();
  /** @type {(() => void)[]} */
  const removals = [];
  try {
    return await work(async (assistant) => {
      let tab = tabs.get(assistant);
      if (!tab) {
        const { folder, remove } = scratchFolder();
        removals.push(remove);
        setUp?.(assistant, folder);
        tab = new Tab(await assistant.start(folder));
        tabs.set(assistant, tab);
      }
      return tab;
    });
  } finally {
    await Promise.all([...tabs.values()].map(({ session }) => session.close()));
    for (const remove of removals) remove();
  }
}
