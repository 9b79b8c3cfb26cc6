// An agent's exposure review, its channels, and the keys to its MCP server.

import { all, get, hasRole, post, send } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { reload } from "../lib/router.js";
import { plural, prose, when } from "../lib/words.js";
import { agentFrame } from "../parts/agent-frame.js";
import { across, fieldsOf, withoutBlanks } from "../parts/fields.js";
import { dialog, form, removeButton, showOnce } from "../parts/forms.js";
import { table } from "../parts/table.js";
import { button, card, empty, loading, messageOf, more, notice, tag, toast, twoLines } from "../parts/ui.js";

/** In the order that they are listed. @type {Record<string, Tone>} */
const TONES = { Error: "bad", Warning: "warn", Info: "plain" };

/** @type {import("../parts/table.js").Columns<Model>} */
const FINDINGS = {
  Severity: ({ Severity }) => tag(Severity, TONES[Severity]),
  Rule: ({ Rule }) => Rule,
  Finding: ({ Target, Message }) => twoLines(Target, prose(Message)),
};

/** @param {Model} review */
function findings({ errors, warnings, findings, is_production }) {
  const counts = `${plural(errors, "error")} and ${plural(warnings, "warning")}`;
  const effect = is_production
    ? "An error stops publishing."
    : "In production, an error would stop publishing.";
  const sorted = Object.keys(TONES).flatMap((severity) =>
    findings.filter((/** @type {Model} */ own) => own.Severity === severity),
  );
  return [
    errors
      ? notice("bad", counts, effect)
      : notice(warnings ? "warn" : "good", counts, "Nothing stops publishing."),
    sorted.length > 0 && table("Findings", FINDINGS, sorted),
  ];
}

/** It asks the agent's servers, so the page does not wait for it. @param {string} path */
function reviewCard(path) {
  const view = slot((/** @type {Model | null} */ review) =>
    !review ? loading() : review.failure ? notice("bad", "", review.failure) : findings(review),
  );
  async function run() {
    view.show(null);
    view.show(await get(`${path}/exposure`).catch((error) => ({ failure: messageOf(error) })));
  }
  run();
  return { run, card: card(["Exposure review", button("Review again", run)], view) };
}

/** @param {string} path @param {Model[]} keys */
function keysCard(path, keys) {
  function add() {
    const given = { days: 90 };
    const field = fieldsOf(given);
    dialog(
      "New key",
      [
        h("p", "muted", "Whoever has it can use this agent as you."),
        across(field.text("name", "Name", { required: true }), field.number("days", "Days that it lasts")),
      ],
      {
        submit: "Make the key",
        async work() {
          const { key } = await post(`${path}/keys`, given);
          reload();
          showOnce("Your key", "Send it in the header X-API-Key.", key);
        },
      },
    );
  }
  /** @type {import("../parts/table.js").Columns<Model>} */
  const columns = {
    Name: ({ name, owner }) => twoLines(name, owner),
    Expires: (key) => when(key.expires_at),
    Actions: ({ id, name }) =>
      removeButton("Revoke", name, "Programs that use it are refused at once.", () =>
        send("DELETE", `${path}/keys/${id}`).then(reload),
      ),
  };
  return card(
    ["API keys", button("New key", add, { icon: "plus" })],
    keys.length
      ? table("API keys", columns, keys)
      : empty("key", "No keys", "A key lets a program call the MCP server."),
  );
}

/** @param {Visit} visit */
export async function agentPublishPage({ at, me }) {
  const path = `/agents/${at.agent}`;
  const [agent, publication, keys] = await Promise.all([
    get(path),
    get(`${path}/publication`),
    all(`${path}/keys`),
  ]);
  const { settings, published_at, published_by, chat_url, mcp_url } = publication;
  const [field, review] = [fieldsOf(settings), reviewCard(path)];
  async function work() {
    await send("PUT", `${path}/publication`, withoutBlanks(settings)).catch((error) => {
      if (error.code === "REVIEW_FAILED") review.run();
      throw error;
    });
    reload();
    toast("Published.");
  }
  const withdraw = () => send("DELETE", `${path}/publication`).then(reload);
  return [
    agentFrame(me, agent),
    published_at &&
      card(
        [
          "Published",
          removeButton("Withdraw", agent.name, "Its chat page and MCP server close at once.", withdraw),
        ],
        h("p", "muted", "By ", published_by, ", ", when(published_at)),
        settings.chat && twoLines("Chat page", h("a", { href: new URL(chat_url).pathname }, chat_url)),
        settings.mcp && twoLines("MCP server", h("code", "", mcp_url)),
      ),
    card(
      "Where, and for whom",
      form(
        [
          field.check("chat", "A chat page", "People sign in here, and talk to it."),
          field.check(
            "mcp",
            "An MCP server",
            "Copilot Studio, and through it Teams, can call the agent and its tools.",
          ),
          field.check("everyone", "For everyone who can sign in"),
          field.list("people", "For these people", {
            hint: "One email address on each line.",
          }),
          notice(
            "info",
            "What they get",
            "All of them get the agent's MCP tools, under its API keys, and its mail. A write waits for its server's reviewers, or with none for the agent's owner. A computer-use tool goes only to those whom it is shared with.",
          ),
          more(
            "The MCP server's sign-in and limits",
            field.check("api_keys", "Take API keys"),
            field.check("oauth", "Take OAuth access tokens", "From your organisation's single sign-on."),
            across(
              field.text("scope", "Scope that a token needs", { placeholder: "Any" }),
              hasRole(me, "administrator") &&
                field.text("audience", "Its audience", { placeholder: mcp_url }),
            ),
            across(
              field.number("calls_per_minute", "Calls a minute", { hint: "For each key or person." }),
              field.number("wait_seconds", "Seconds that a call waits", {
                min: 0,
                max: 100,
                hint: "Then it gives an id to poll.",
              }),
            ),
          ),
        ],
        { submit: published_at ? "Publish the changes" : "Publish", work },
      ),
    ),
    review.card,
    (keys.length > 0 || (settings.mcp && settings.api_keys)) && keysCard(path, keys),
  ];
}
