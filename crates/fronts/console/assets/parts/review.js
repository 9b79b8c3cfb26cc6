// A run's question: what is held, beside the row, with the ways to answer.

import { reworded } from "../lib/advice.js";
import { mayEdit, post, runs } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce } from "../lib/live.js";
import { duration, label, when } from "../lib/words.js";
import { fieldsOf } from "./fields.js";
import { form } from "./forms.js";
import { icon } from "./icons.js";
import { button, facts } from "./ui.js";

/** @param {Review} review @returns {[string, string?]} The question, and what explains it. */
export function wording({ question }) {
  switch (question.kind) {
    case "write":
      return ["May this be sent?", "The request is held. The site has not received it."];
    case "mcp_call":
      return [
        "May this tool be called?",
        "It is marked as a write. The MCP server has not received the call.",
      ];
    case "is_read":
      return [
        "Does this request only read?",
        "Say yes only if it changes nothing in the site. It is then sent, even in a rehearsal, and the tool remembers that.",
      ];
    case "new_host":
      return [`May it open ${question.host}?`, "That site is not on the tool's list. Yes adds it."];
    case "sign_in_by_hand":
      return [
        "Have you signed in?",
        `${reworded(question.why ?? "")} Take over the screen, sign in, and then answer yes.`,
      ];
    case "information":
      return ["The run has a question", question.question];
    case "guess":
      return ["Is this right?", question.description];
    default:
      return ["May it do this?", question.description];
  }
}

/** @param {Review} review */
export const runOf = ({ agent_id, session_id }) => ({ agent_id, id: session_id });

/** Where it was asked. @param {Review} review */
export const pageOf = (review) =>
  review.is_in_conversation ? `/agents/${review.agent_id}/mcp-servers` : runs.page(runOf(review));

/** @param {Field[]} fields */
export const fieldList = (fields, name = (/** @type {string} */ own) => own) =>
  facts(
    fields.map((field) => [name(field.name), field.value || h("span", "muted", "empty")]),
    "ledger",
  );

/** @param {Partial<Write>} write */
export const heldWrite = ({ method, url, fields = [] }) => [
  h("code", "request", `${method} ${url}`),
  h("small", "", "In the site's own words: a choice may show as its code."),
  fieldList(fields),
];

/** @param {Review} review @param {Person} me @param {Child} [screen] Where the page does not show it already. */
export function reviewCard(review, me, screen) {
  const { question, inputs } = review;
  const [title, why] = wording(review);
  /** @param {Model} reply */
  const answer = (reply) => post(`/reviews/${review.id}/answer`, reply).finally(announce);
  const typed = { text: null };
  const wantsWords = question.kind === "information";
  const mayMark = question.kind === "write" && question.shape && mayEdit(me, review.account);
  const answering = form(
    wantsWords && fieldsOf(typed).area("text", "Your answer", { required: true, maxlength: 4000 }),
    {
      submit: wantsWords ? "Answer" : "Yes",
      work: () => answer({ confirmed: true, ...typed }),
      beside: [
        h("small", "grow", "Answers are stored with the run. Put no password or other secret in one."),
        mayMark &&
          button("It only reads", () => answer({ confirmed: true, is_read: true }), { look: "quiet" }),
        button(wantsWords ? "Decline" : "No", () => answer({ confirmed: false })),
      ],
    },
  );
  // The next question may take this one's place at once, and the rest of a double click must not answer it.
  answering.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  const mayAnswer = me.role === "administrator" || review.reviewers.includes(me.email);
  return h(
    "article",
    "card review",
    h(
      "div",
      "card-head",
      h("span", "emblem warn", icon("inbox")),
      h(
        "div",
        "grow",
        h("h2", "", title),
        h(
          "small",
          "",
          h("a", { href: pageOf(review) }, review.tool_name),
          review.row && ` · row ${review.row}`,
          ` · ${review.agent_name} · started by ${review.requester}`,
        ),
      ),
      h(
        "div",
        "deadline",
        h("div", "", "Answer by ", when(review.deadline)),
        h("small", "", duration(null, review.deadline), " left"),
      ),
    ),
    h("p", "", why),
    h(
      "div",
      "sides",
      screen,
      question.method && h("div", "stack tight", h("h3", "", "The held request"), heldWrite(question)),
      question.tool &&
        h(
          "div",
          "stack tight",
          h("h3", "", "The held call"),
          h("code", "request", `${question.tool} at ${question.url}`),
          fieldList(question.fields ?? []),
        ),
      inputs.length > 0 &&
        h(
          "div",
          "stack tight",
          h("h3", "", "The row"),
          question.fields && h("small", "", "As it was given"),
          fieldList(inputs, label),
        ),
    ),
    mayAnswer ? answering : h("p", "muted", `Waiting for ${review.reviewers.join(" or ")}.`),
  );
}
