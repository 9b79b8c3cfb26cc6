// A conversation's transcript. All that people, pages and servers wrote stays text.

import { runs } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { label, prose, valueText } from "../lib/words.js";
import { icon } from "./icons.js";
import { badge, facts, more } from "./ui.js";

/** @type {Record<string, [string, string]>} */
export const KINDS = {
  user: ["Message", "person"],
  agent: ["Answer", "chat"],
  computer_use: ["Computer use", "screen"],
  mcp: ["MCP tool", "tool"],
  mail: ["Mail", "mail"],
};

/** @param {unknown} values */
const ledger = (values) =>
  facts(
    Object.entries(values ?? {}).map(([name, value]) => [label(name), valueText(value)]),
    "ledger",
  );

/** @param {Line} line */
const passedOver = ({ passed_over = [] }) =>
  passed_over.length > 0 &&
  more(
    "Why the other tools were passed over",
    h(
      "ul",
      "passed",
      passed_over.map(({ tool, why }) => h("li", "", h("b", "", tool), " ", prose(why))),
    ),
  );

/** @param {Line} line @param {string} agent_id @param {boolean} isPlain */
const call = (line, agent_id, isPlain) => [
  h(
    "div",
    "row",
    icon(KINDS[line.tool_kind][1]),
    h("strong", "grow", line.tool),
    line.session_id && h("a", { href: runs.page({ agent_id, id: line.session_id }) }, "Open the run"),
    badge(line.status),
  ),
  !isPlain &&
    more(
      "Inputs and outputs",
      h("small", "", "It was given"),
      ledger(line.inputs),
      (line.outputs || line.text) && h("small", "", "It gave back"),
      line.outputs ? ledger(line.outputs) : line.text && h("p", "said", line.text),
    ),
];

/**
 * Each line is drawn again only when it changes, so what is unfolded stays so.
 * @param {boolean} isPlain It leaves out the reasoning, except where no tool was started.
 */
export function lines(isPlain) {
  const list = h("div", { class: "talk", role: "log", "aria-label": "Transcript", tabindex: 0 });
  /** @param {{line: Line, agent: string, isShown: boolean}} shown */
  function draw({ line, agent, isShown }) {
    if (line.kind === "call") return h("div", "called", call(line, agent, isPlain));
    if (line.kind === "reasoning")
      return isShown && h("div", "thought", h("p", "", prose(line.text)), passedOver(line));
    return h(
      "div",
      `said ${line.kind}`,
      h("span", "unseen", `${KINDS[line.kind][0]}: `),
      line.text || "Not shown",
      line.data && ledger(line.data),
    );
  }
  /** @type {ReturnType<typeof slot<Parameters<typeof draw>[0]>>[]} */
  const places = [];
  return Object.assign(list, {
    /** @param {ConversationDetail | undefined} conversation */
    show(conversation) {
      const { transcript = [], agent_id: agent = "" } = conversation ?? {};
      const count = places.length;
      for (const gone of places.splice(transcript.length)) gone.remove();
      for (const [at, line] of transcript.entries()) {
        places[at] ??= list.appendChild(slot(draw));
        const isRefusal = transcript[at - 1]?.kind === "user" && transcript[at + 1]?.kind === "agent";
        const isShown = !isPlain || (isRefusal && line.text?.startsWith("No tool"));
        places[at].show({ line, agent, isShown });
      }
      if (places.length > count) list.scrollTop = list.scrollHeight;
    },
  });
}
