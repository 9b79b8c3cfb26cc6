// One conversation: the map of what it did, and its transcript.

import { conversations, get, named, post, runs } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { announce, keepFresh } from "../lib/live.js";
import { isActive, label, when } from "../lib/words.js";
import { concerns, questions } from "../parts/chat.js";
import { icon } from "../parts/icons.js";
import { KINDS, lines } from "../parts/lines.js";
import { badge, button, card, header, tag } from "../parts/ui.js";

/** @param {ConversationDetail} conversation */
function activityMap({ agent_id, map: { nodes } }) {
  /** @param {MapNode} node */
  function drawn({ kind, label: text, status, session_id, fed_by }) {
    const sources = nodes.filter(({ line }) => fed_by.includes(line)).map((node) => node.label);
    const href = session_id && runs.page({ agent_id, id: session_id });
    return h(
      "li",
      `node ${kind}`,
      h("span", "emblem", icon(KINDS[kind][1])),
      h(
        "div",
        "grow",
        h("small", "", KINDS[kind][0]),
        href ? h("a", { class: "cover", href }, text) : h("div", "clipped", text),
        sources.length > 0 && h("small", "", `With outputs of ${sources.join(" and ")}`),
      ),
      status && badge(status),
    );
  }
  return h("ol", "map", nodes.map(drawn));
}

/** @param {ConversationDetail} own */
const heading = (own) =>
  header(`Conversation with ${own.agent_name}`, {
    back: ["Activity", "/activity"],
    mark: [badge(own.status), own.test && tag("Test"), own.channel !== "chat" && tag(label(own.channel))],
    about: [`Started by ${own.requester}, `, when(own.created_at)],
    actions:
      isActive(own) &&
      button("Stop", () => post(`${conversations.api(own)}/cancel`).then(() => announce()), {
        look: "danger",
        icon: "stop",
      }),
  });

/** @param {Visit} visit */
export async function conversationPage(visit) {
  /** @type {ConversationDetail | undefined} */
  let now;
  const [head, map, asked, transcript] = [
    slot(heading),
    slot(activityMap),
    questions(visit.me),
    lines(false),
  ];
  async function refresh() {
    /** @type {ConversationDetail} */
    const fresh = await get(conversations.api(named(visit)));
    now = fresh;
    for (const part of [head, map, transcript]) part.show(fresh);
    asked.show(fresh.reviews);
  }
  await keepFresh(visit.signal, ({ data }) => concerns(now, data), refresh, 100);
  return [head, asked, h("div", "stage whole", card("Activity map", map), card("Transcript", transcript))];
}
