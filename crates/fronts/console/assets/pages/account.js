// Her own password, tokens and webhooks.

import { all, hasRole, post, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { reload } from "../lib/router.js";
import { label, when } from "../lib/words.js";
import { across, fieldsOf, withoutBlanks } from "../parts/fields.js";
import { dialog, removeButton, showOnce } from "../parts/forms.js";
import { table } from "../parts/table.js";
import { button, card, empty, header, tag, toast, twoLines } from "../parts/ui.js";

const FORMATS = {
  slack: "Slack: questions",
  teams: "Teams: questions",
  json: "JSON: signed events",
  otlp: "OpenTelemetry: traces",
};

function changePassword() {
  const given = {};
  const field = fieldsOf(given);
  dialog(
    "Set your password",
    [
      field.secret("current", "Current password", {
        autocomplete: "current-password",
        hint: "If you have one.",
      }),
      field.secret("password", "New password", {
        required: true,
        hint: "You are signed out everywhere else.",
      }),
    ],
    {
      submit: "Save",
      work: () => send("PUT", "/me/password", given).then(() => toast("Your password is set.")),
    },
  );
}

function addToken() {
  const given = { scopes: ["read"], days: 90 };
  const field = fieldsOf(given);
  dialog(
    "New token",
    [
      across(field.text("name", "Name", { required: true }), field.number("days", "Days that it lasts")),
      field.several(
        "scopes",
        "It may",
        ["read", "run", "review", "author", "account", "admin"],
        "It can never do more than your role allows.",
      ),
    ],
    {
      submit: "Make the token",
      async work() {
        const { token } = await post("/tokens", given);
        reload();
        showOnce("Your token", "Give it to the program that needs it.", token);
      },
    },
  );
}

/** @param {Person} me */
function addWebhook(me) {
  /** @type {Model} */
  const given = { format: "slack" };
  const field = fieldsOf(given);
  const events = [
    "run.ended",
    "batch.ended",
    "review.requested",
    "review.closed",
    ...(hasRole(me, "administrator") ? ["audit"] : []),
  ];
  dialog(
    "New webhook",
    [
      field.text("url", "Address", { required: true, type: "url" }),
      field.choice("format", "What it is sent", FORMATS),
      field.several("events", "Only these events", events, "With none, all that suit it."),
      field.secret("authorization", "Authorization header (optional)"),
    ],
    {
      submit: "Add",
      async work() {
        const { secret } = await post(
          "/webhooks",
          withoutBlanks({ ...given, events: given.events?.length ? given.events : null }),
        );
        reload();
        if (given.format === "json") showOnce("Its secret", "Each delivery is signed with this.", secret);
      },
    },
  );
}

/** @type {import("../parts/table.js").Columns<Token>} */
const TOKENS = {
  Name: ({ name, owner }) => twoLines(name, owner),
  "It may": ({ scopes }) => scopes.join(", "),
  Expires: (token) => when(token.expires_at),
  Actions: ({ id, name }) =>
    removeButton("Revoke", name, "Programs that use it are refused at once.", () =>
      send("DELETE", `/tokens/${id}`).then(reload),
    ),
};

/** @type {import("../parts/table.js").Columns<Webhook>} */
const WEBHOOKS = {
  Host: ({ host, format }) => twoLines(host, label(format)),
  Events: ({ events }) => events.map(label).join(", "),
  State: ({ enabled, last_error }) =>
    twoLines(!enabled ? tag("Gone") : last_error ? tag("Failing", "bad") : tag("On", "good"), last_error),
  Actions: ({ id, host }) =>
    removeButton("Remove", host, "Nothing more is sent there.", () =>
      send("DELETE", `/webhooks/${id}`).then(reload),
    ),
};

/** @param {Visit} visit */
export async function accountPage({ me }) {
  const [tokens, webhooks] = await Promise.all([all("/tokens"), hasRole(me, "reviewer") && all("/webhooks")]);
  return [
    header("Your account", {
      about: h("span", "", `${me.email} · ${label(me.role)}`),
      actions: me.email.includes("@") && !me.subject && button("Set your password", changePassword),
    }),
    card(
      ["Tokens", button("New token", addToken, { icon: "plus" })],
      tokens.length
        ? table("Tokens", TOKENS, tokens)
        : empty("key", "No tokens", "A token lets a program call the API as you."),
    ),
    webhooks &&
      card(
        ["Webhooks", button("New webhook", () => addWebhook(me), { icon: "plus" })],
        webhooks.length
          ? table("Webhooks", WEBHOOKS, webhooks)
          : empty("inbox", "No webhooks", "Have questions posted to Slack or Teams, or events to a program."),
      ),
  ];
}
