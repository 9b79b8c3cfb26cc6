// Her tools, under their agents.

import { all, hasRole, mayEdit, post, search, send, tools } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { reload } from "../lib/router.js";
import { plural } from "../lib/words.js";
import { fieldsOf } from "../parts/fields.js";
import { dialog, removeButton } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { toolState } from "../parts/tool-frame.js";
import { button, card, empty, header, linkButton } from "../parts/ui.js";
import { startPage } from "./start.js";

/** @param {Agent} [agent] With none, a new one. */
function editAgent(agent) {
  const draft = { name: agent?.name, description: agent?.description };
  const field = fieldsOf(draft);
  const save = () =>
    agent
      ? send("PATCH", `/agents/${agent.id}`, { ...draft, description: draft.description ?? "" })
      : post("/agents", draft);
  dialog(
    agent ? "Edit agent" : "New agent",
    [
      field.text("name", "Name", { required: true, hint: "An agent holds the tools for one area of work." }),
      field.area("description", "Description"),
    ],
    { submit: "Save", work: () => save().then(reload) },
  );
}

/** @param {Tool} tool */
const tile = (tool) =>
  h(
    "li",
    "card tile",
    h("div", "row spread", h("span", "emblem", icon("tool")), toolState(tool)),
    h("h3", "", h("a", { class: "cover", href: tools.page(tool) }, tool.name)),
    h("p", "muted grow", tool.description),
    h(
      "div",
      "row spread",
      h(
        "small",
        "",
        `${plural(Object.keys(tool.inputs).length, "input")} · ${plural(Object.keys(tool.outputs).length, "output")}`,
      ),
      tool.published_version && linkButton("Run a sheet", `${tools.page(tool)}/sheet`, { icon: "sheet" }),
    ),
  );

/** @param {Person} me @param {Agent} agent @param {Tool[]} own */
function shelf(me, agent, own) {
  const isHers = mayEdit(me, agent.owner);
  const remove = () => send("DELETE", `/agents/${agent.id}`).then(reload);
  return h(
    "section",
    "stack shelf",
    h(
      "div",
      "row",
      h("div", "grow", h("h2", "", agent.name), h("small", "", agent.description)),
      agent.has_chat &&
        linkButton("Chat", `/chat/${agent.id}`, { icon: "chat", look: isHers ? "" : "primary" }),
      isHers && linkButton("Instruct and test", `/agents/${agent.id}`, { icon: "chat" }),
      linkButton("MCP servers", `/agents/${agent.id}/mcp-servers`, { look: "quiet" }),
      linkButton("Activity", `/agents/${agent.id}/activity`, { look: "quiet" }),
      isHers && button("Edit", () => editAgent(agent), { look: "quiet", name: `Edit ${agent.name}` }),
      isHers && !own.length && removeButton("Delete", agent.name, "This agent has no tools.", remove),
    ),
    h(
      "ul",
      "tiles",
      own.map(tile),
      isHers &&
        h(
          "li",
          "tile add",
          h(
            "a",
            { class: "cover", href: `/tools/new${search({ agent: agent.id })}` },
            icon("plus"),
            "Add a tool",
          ),
        ),
    ),
  );
}

/** @param {Visit} visit */
export async function toolsPage({ me }) {
  /** @type {[Agent[], Tool[]]} */
  const [agents, every] = await Promise.all([all("/agents"), all("/computer-use-tools")]);
  const isMaker = hasRole(me, "maker");
  if (isMaker && !agents.length) return startPage();
  return [
    header("Tools", {
      about: "Each tool does one job in a website.",
      actions: isMaker && [
        linkButton("Demo", "/start", { look: "quiet", icon: "play" }),
        button("New agent", () => editAgent()),
        linkButton("New tool", "/tools/new", { look: "primary", icon: "plus" }),
      ],
    }),
    agents.map((agent) =>
      shelf(
        me,
        agent,
        every.filter((tool) => tool.agent_id === agent.id),
      ),
    ),
    !agents.length &&
      card(
        "",
        empty("tool", "No tools yet", "A tool or an agent shows here once its maker has shared it with you."),
      ),
  ];
}
