// An agent's MCP servers: adding one, connecting to it, and which of its tools are on.

import { all, get, mayEdit, post, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { reload } from "../lib/router.js";
import { agentFrame } from "../parts/agent-frame.js";
import { removeButton } from "../parts/forms.js";
import { AUTHS, editServer, serverPath } from "../parts/mcp-server-form.js";
import { toolTable } from "../parts/mcp-tools.js";
import { button, card, empty, facts, loading, messageOf, notice, tag } from "../parts/ui.js";

/** @param {McpServer} server */
function connection(server) {
  const path = `${serverPath(server)}/connection`;
  const connect = (/** @type {string} */ text) =>
    button(text, async () => location.assign((await post(path)).authorization_url), { look: "primary" });
  if (!server.granted) {
    return notice("info", "You are not connected", "Each person signs in for herself.", connect("Connect"));
  }
  const leave = button("Disconnect", () => send("DELETE", path).then(reload));
  if (server.wanted.length) {
    const wanted = `It asks for ${server.wanted.join(", ")}.`;
    return notice("warn", "It needs more access", wanted, [leave, connect("Connect again")]);
  }
  return notice("good", "You are connected", server.granted.join(", "), leave);
}

/** A server that is slow or down holds up nothing else. @param {McpServer} server */
function toolsOf(server) {
  const place = h("div", "slot", loading());
  /** @returns {Promise<unknown>} */
  const refresh = () =>
    all(`${serverPath(server)}/tools`).then(
      (tools) => fill(place, toolTable(server, tools, refresh)),
      (error) => fill(place, notice("bad", "", messageOf(error), button("Try again", refresh))),
    );
  refresh();
  return place;
}

/** @param {McpServer} server @param {boolean} isHers */
function serverCard(server, isHers) {
  const isOAuth = server.auth.type === "oauth";
  const actions = h(
    "div",
    "row",
    server.allow_all && tag("Allows all tools", "warn"),
    button("Edit", () => editServer(server), { look: "quiet", name: `Edit ${server.name}` }),
    removeButton("Remove", server.name, "Its key, everybody's tokens and its pins are forgotten.", () =>
      send("DELETE", serverPath(server)).then(reload),
    ),
  );
  return card(
    [server.name, isHers && actions],
    h("p", "", server.description),
    h("code", "request", server.url),
    facts([
      ["Authentication", AUTHS[server.auth.type]],
      ["Writes are approved by", server.reviewers.join(", ") || "Whoever made the request"],
    ]),
    isOAuth && connection(server),
    isHers && (!isOAuth || server.granted) && toolsOf(server),
  );
}

/** @param {Visit} visit */
export async function mcpServersPage({ at, me }) {
  /** @type {[Agent, McpServer[]]} */
  const [agent, servers] = await Promise.all([
    get(`/agents/${at.agent}`),
    all(`/agents/${at.agent}/mcp-servers`),
  ]);
  const isHers = mayEdit(me, agent.owner);
  const add = () => editServer({ agent_id: agent.id, callback_url: servers[0]?.callback_url });
  const actions = isHers && button("Add a server", add, { look: "primary", icon: "plus" });
  return [
    agentFrame(me, agent, actions),
    servers.map((server) => serverCard(server, isHers)),
    !servers.length &&
      card(
        "",
        empty(
          "tool",
          "No MCP servers",
          "Add one to let this agent call another system. Its tools start off.",
        ),
      ),
  ];
}
