// The page on which people talk to a published agent.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chat } from "../parts/chat.js";
import { header } from "../parts/ui.js";

/** @param {Visit} visit */
export async function chatPage(visit) {
  /** @type {Agent} */
  const agent = await get(`/agents/${visit.at.agent}`);
  return [header(agent.name), h("div", "narrow", await chat(visit, agent, {}))];
}
