// A chat with an agent: the transcript, any question that a tool has, and the box to write in.

import { conversations, get, post } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { keepFresh } from "../lib/live.js";
import { rename } from "../lib/router.js";
import { form } from "./forms.js";
import { lines } from "./lines.js";
import { reviewCard } from "./review.js";
import { badge, button, card, empty } from "./ui.js";

/** Whether this event may have changed it. @param {ConversationDetail | undefined} conversation @param {Model} data */
export const concerns = (conversation, data) =>
  [conversation?.id, conversation?.transcript.at(-1)?.session_id].some(
    (id) => id && [data.id, data.session_id].includes(id),
  );

/** @param {Person} me */
export const questions = (me) =>
  slot((/** @type {Review[]} */ reviews) => reviews.map((review) => reviewCard(review, me)));

/**
 * The page's address keeps the conversation, so that it outlasts a reload.
 * @param {Visit} visit @param {Agent} agent
 * @param {{test?: boolean, before?: () => unknown, shown?: (now?: ConversationDetail) => unknown}} how
 */
export async function chat({ me, query, signal }, agent, { test = false, before, shown }) {
  const owner = { agent_id: agent.id };
  let id = query.get("conversation");
  /** @type {ConversationDetail | undefined} */
  let now;
  const [transcript, asked] = [lines(!test), questions(me)];
  const advice = test
    ? "Ask for something that its tools can do. They run for real."
    : agent.description || "Say what you need done.";
  const blank = empty("chat", test ? "Try the agent" : "How can I help?", advice);
  const stop = () => now && post(`${conversations.api(now)}/cancel`).then(refresh);
  const state = slot((/** @type {{status?: string, isWorking?: boolean}} */ { status, isWorking }) => [
    status && badge(status),
    isWorking && button("Stop", stop, { look: "danger", icon: "stop" }),
    status && !isWorking && button("New chat", () => open(null), { look: "quiet", icon: "plus" }),
  ]);
  /** @type {HTMLTextAreaElement} */
  const box = h("textarea", {
    rows: 2,
    required: true,
    maxlength: 8000,
    "aria-label": "Message",
    placeholder: "Write a message",
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      box.form?.requestSubmit();
    },
  });

  async function refresh() {
    const wanted = id;
    /** @type {ConversationDetail | undefined} */
    const fresh = wanted ? await get(conversations.api({ ...owner, id: wanted })) : undefined;
    if (wanted !== id || (fresh?.id === now?.id && (fresh?.revision ?? 0) < (now?.revision ?? 0))) return;
    now = fresh;
    [blank.hidden, transcript.hidden] = [Boolean(now), !now];
    transcript.show(now);
    asked.show(now?.reviews ?? []);
    state.show({ status: now?.status, isWorking: now?.is_working });
    await shown?.(now);
  }

  /** @param {string | null} wanted */
  function open(wanted) {
    id = wanted;
    rename(location.pathname + (id ? `?conversation=${id}` : ""));
    return refresh();
  }

  async function work() {
    await before?.();
    const said = await post(conversations.all(owner), { conversation: id, text: box.value, test });
    box.value = "";
    await open(said.id);
  }

  await keepFresh(signal, ({ data }) => data.id === id || concerns(now, data), refresh, 100);
  const note = h("small", "grow", "Messages are stored. Put no password in one.");
  return card(
    [test ? "Test chat" : "Chat", h("div", "row", state)],
    blank,
    transcript,
    asked,
    form(box, { submit: "Send", work, beside: note }),
  );
}
