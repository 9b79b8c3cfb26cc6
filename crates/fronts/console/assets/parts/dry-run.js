// Asks the gate what it would say to one action.

import { post, runs, tools } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fieldsOf, withoutBlanks } from "./fields.js";
import { form } from "./forms.js";
import { ACTIONS } from "./limits.js";
import { card, linkButton, more, notice } from "./ui.js";

/** @type {Record<string, [Tone, string]>} */
const DECISIONS = {
  allow: ["good", "Allowed"],
  require_confirmation: ["warn", "A person is asked first"],
  deny: ["bad", "Blocked"],
};

/** @param {Tool} tool @param {() => Promise<void>} saveDraft The gate judges the latest version. */
export function dryRun(tool, saveDraft) {
  const asked = { action: { kind: "navigate" }, dispatch: false };
  const field = fieldsOf(asked);
  const answer = h("div", { class: "slot", role: "status" });
  async function work() {
    await saveDraft();
    const { decision, message, session } = await post(`${tools.api(tool)}/dry-run`, withoutBlanks(asked));
    fill(
      answer,
      notice(...DECISIONS[decision], message, session && linkButton("See the run", runs.page(session))),
    );
  }
  return card(
    "Dry run",
    h("p", "muted", "See what these rules say to one action. Your changes are saved as a draft first."),
    form(
      [
        field.choice("action.kind", "Action", ACTIONS),
        field.text("action.url", "Address", { placeholder: "https://portal.example.com" }),
        more(
          "Target, text or app",
          field.text("action.target", "Label of the target"),
          field.text("action.text", "Text or key"),
          field.text("action.app", "App"),
        ),
        field.check("dispatch", "Also do it once, if it is allowed"),
      ],
      { submit: "Ask", look: "", work },
    ),
    answer,
  );
}
