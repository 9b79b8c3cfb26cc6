// The heading and tabs of an agent's pages.

import { mayEdit } from "../lib/api.js";
import { header, tabs } from "./ui.js";

/** @param {Person} me @param {Agent} agent @param {Child} [actions] */
export function agentFrame(me, agent, actions) {
  const page = `/agents/${agent.id}`;
  return [
    header(agent.name, { back: ["Tools", "/"], about: agent.description, actions }),
    mayEdit(me, agent.owner) &&
      tabs("This agent", [
        ["Instructions", page],
        ["MCP servers", `${page}/mcp-servers`],
        ["Publish", `${page}/publish`],
        ["Triggers", `${page}/triggers`],
        ["Activity", `${page}/activity`],
      ]),
  ];
}
