// An agent's instructions, beside a test chat with its reasoning and the screen of its runs.

import { all, get, mayEdit, runs, search, send, tools } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { guard } from "../lib/router.js";
import { isActive, label } from "../lib/words.js";
import { agentFrame } from "../parts/agent-frame.js";
import { chat } from "../parts/chat.js";
import { fieldsOf } from "../parts/fields.js";
import { form } from "../parts/forms.js";
import { lastAddress, screen } from "../parts/screen.js";
import { card, linkButton, toast, twoLines } from "../parts/ui.js";
import { chatPage } from "./chat.js";

const EXAMPLE = `When a customer reports a fault:
1. Look up the order.
2. File the warranty claim.
3. Mail the claim number to the manager.`;

/** @param {Agent} agent @param {Model[]} models */
function editor(agent, models) {
  const change = () => ({
    instructions: agent.instructions ?? "",
    model: agent.model ?? "builtin",
    recipients: agent.recipients ?? [],
  });
  let saved = JSON.stringify(change());
  const isUnsaved = () => JSON.stringify(change()) !== saved;
  guard(isUnsaved);
  async function save() {
    const sent = change();
    await send("PATCH", `/agents/${agent.id}`, sent);
    saved = JSON.stringify(sent);
    toast("Saved.");
  }
  const field = fieldsOf(agent);
  const allowed = models.filter((model) => model.allowed);
  const body = [
    field.area("instructions", "Instructions", {
      rows: 7,
      placeholder: EXAMPLE,
      hint: "With no model, it follows steps that are plainly listed.",
    }),
    field.text("model", "Model", {
      list: "agent-models",
      placeholder: "None: it routes by the tools' descriptions",
    }),
    h(
      "datalist",
      { id: "agent-models" },
      allowed.map(({ name }) => h("option", { value: name })),
    ),
    field.list("recipients", "Mail recipients", {
      hint: "One address on each line, or `*@example.com`. With none, it sends no mail.",
    }),
  ];
  return {
    element: card("How it works", form(body, { submit: "Save", work: save })),
    saveIfChanged: () => isUnsaved() && save(),
  };
}

/** @param {string} href @param {string} name @param {string} about */
const pick = (href, name, about) => h("li", "", h("a", { href }, twoLines(name, about)));

/** @param {Agent} agent @param {Tool[]} own @param {McpServer[]} servers */
const toolList = (agent, own, servers) =>
  card(
    ["Its tools", linkButton("Add a tool", `/tools/new${search({ agent: agent.id })}`, { icon: "plus" })],
    h(
      "ul",
      "picks",
      own.map((tool) => pick(tools.page(tool), tool.name, tool.description)),
      servers.map(({ name, pins }) =>
        pins.map(({ definition, access }) =>
          pick(
            `/agents/${agent.id}/mcp-servers`,
            label(definition.name),
            `MCP server ${name} · it ${access}s`,
          ),
        ),
      ),
    ),
    Boolean(agent.recipients?.length) && twoLines("Send mail", `To ${agent.recipients?.join(", ")}`),
    h("small", "", "It picks among these by their descriptions."),
  );

/** The screen of the conversation's last run. @param {AbortSignal} signal */
function lastScreen(signal) {
  const view = screen();
  /** @param {ConversationDetail} [now] */
  async function show(now) {
    const id = now?.transcript.findLast((line) => line.session_id)?.session_id;
    view.element.hidden = !id;
    if (!now || !id) return;
    const named = { agent_id: now.agent_id, id };
    /** @type {RunDetail} */
    const run = await get(runs.api(named));
    if (isActive(run)) view.watch(named, signal, lastAddress(run.steps));
    else view.showLast(named, run.steps);
  }
  return { element: view.element, show };
}

/** @param {Visit} visit */
export async function agentPage(visit) {
  /** @type {Agent} */
  const agent = await get(`/agents/${visit.at.agent}`);
  if (!mayEdit(visit.me, agent.owner)) return chatPage(visit);
  const [models, own, servers] = await Promise.all([
    all("/models"),
    all(tools.all({ agent_id: agent.id })),
    all(`/agents/${agent.id}/mcp-servers`),
  ]);
  const [settings, view] = [editor(agent, models), lastScreen(visit.signal)];
  const talk = await chat(visit, agent, { test: true, before: settings.saveIfChanged, shown: view.show });
  return [
    agentFrame(visit.me, agent),
    h("div", "stage", h("div", "stack", view.element, settings.element, toolList(agent, own, servers)), talk),
  ];
}
