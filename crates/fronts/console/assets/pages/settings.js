// The organisation's settings, and its policy.

import { get, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { guard } from "../lib/router.js";
import { across, fieldsOf } from "../parts/fields.js";
import { form } from "../parts/forms.js";
import { limits } from "../parts/limits.js";
import { mcpPolicy } from "../parts/mcp-policy.js";
import { card, header, toast } from "../parts/ui.js";

const STORED = "Stored. Type to replace it.";

/** @param {unknown} value @returns {value is Model} */
const isRecord = (value) => value instanceof Object && !Array.isArray(value);

/** Only what she changed, so that another administrator's changes stay. @param {Model} old @param {Model} now @returns {Model} */
function mergePatch(old, now) {
  const changed = Object.keys({ ...old, ...now }).filter(
    (name) => JSON.stringify(old[name] ?? null) !== JSON.stringify(now[name] ?? null),
  );
  return Object.fromEntries(
    changed.map((name) => [
      name,
      isRecord(now[name]) ? mergePatch(old[name] ?? {}, now[name]) : (now[name] ?? null),
    ]),
  );
}

/** @param {string} title @param {string} about @param {(field: ReturnType<typeof fieldsOf>, settings: Model) => Child} draw */
async function editor(title, about, draw) {
  let saved = await get("/settings");
  const draft = structuredClone(saved);
  const wanted = () => ({
    ...draft,
    mail: draft.mail?.host ? draft.mail : null,
    openid: draft.openid?.issuer ? draft.openid : null,
  });
  guard(() => Object.keys(mergePatch(saved, wanted())).length > 0);
  async function work() {
    const sent = structuredClone(wanted());
    await send("PATCH", "/settings", mergePatch(saved, sent));
    saved = sent;
    toast("Saved.");
  }
  return [
    header(title, { about }),
    h("div", "narrow long-form", form(draw(fieldsOf(draft), draft), { submit: "Save", work })),
  ];
}

export const policyPage = () =>
  editor("Policy", "Limits for every tool. A tool can be stricter, and never looser.", (field, settings) => [
    card(
      "Where tools may go",
      across(
        field.list("policy.websites", "Only these websites", {
          placeholder: "Any that a tool names",
          hint: "One on each line. `*.example.com` covers its subdomains.",
        }),
        field.list("policy.apps", "Only these apps", { placeholder: "Any that a tool names" }),
      ),
      field.check("policy.enforce_https", "Secure pages only (HTTPS)"),
      field.list("private_addresses", "Private networks that may be reached", {
        placeholder: "None",
        hint: "Such as 10.1.0.0/16, one on each line.",
      }),
    ),
    card("Guardrails", limits(field, "policy")),
    mcpPolicy(settings.policy.mcp),
    card(
      "Models",
      field.check("external_models", "Tools may use external models"),
      field.list("policy.models", "Only these models", {
        placeholder: "Any",
        hint: "`PROVIDER/MODEL` or `PROVIDER/*`, one on each line.",
      }),
    ),
  ]);

export const settingsPage = () =>
  editor("Settings", "How this server runs.", (field, settings) => [
    card(
      "Running",
      field.check("computer_use", "Tools may run", "Turning this off also stops those that are running."),
      field.check("builtin_browser", "They may use the built-in browser"),
      field.choice("environment", "Environment", ["development", "production"], {
        hint: "In production, HTTPS is enforced, and only a published version may submit.",
      }),
      across(
        field.number("browsers", "Browsers at once"),
        field.number("browsers_per_person", "Browsers for one person"),
      ),
      field.text("oldest_worker", "Oldest worker version", { placeholder: "Any" }),
      field.text("public_url", "Where people reach this server", {
        type: "url",
        placeholder: location.origin,
        hint: "For the links in mails.",
      }),
      field.list("watched_folders", "Folders that triggers may watch", {
        placeholder: "None",
        hint: "Whole paths on the server, one on each line. Every maker can have their sheets run.",
      }),
    ),
    card(
      "Records",
      across(
        field.choice("verbosity", "What is kept", {
          all: "Everything",
          without_screenshots: "No screenshots",
          minimal: "As little as possible",
        }),
        field.number("retention_minutes", "Minutes that a run is kept", {
          min: -1,
          hint: "A week is 10080, and 0 is for ever.",
        }),
      ),
      field.check("share_activity", "Everybody sees everybody's runs"),
    ),
    card(
      "Mail to reviewers",
      across(
        field.text("mail.host", "Mail server", { placeholder: "None" }),
        field.number("mail.port", "Port", { placeholder: "The usual one" }),
        field.choice("mail.security", "Security", {
          "": "The usual (STARTTLS)",
          starttls: "STARTTLS",
          tls: "TLS",
          none: "None",
        }),
      ),
      across(
        field.text("mail.from", "From", { placeholder: "steadyhand@example.com" }),
        field.text("mail.username", "Username"),
        field.secret("mail_password", "Password", { placeholder: settings.has_mail_password && STORED }),
      ),
    ),
    card(
      "Single sign-on (OpenID Connect)",
      across(
        field.text("openid.issuer", "Issuer", { type: "url", placeholder: "None" }),
        field.text("openid.client_id", "Client ID"),
        field.secret("openid_client_secret", "Client secret", {
          placeholder: settings.has_openid_client_secret && STORED,
        }),
      ),
      across(
        field.pairs("openid.roles", "Roles", {
          placeholder: "claims-team: maker",
          hint: "The provider's role, then ours.",
        }),
        field.choice("openid.default_role", "Anyone else is", {
          "": "Refused",
          user: "A user",
          reviewer: "A reviewer",
          maker: "A maker",
          administrator: "An administrator",
        }),
      ),
      field.check(
        "openid.trust_email",
        "Believe addresses that are not marked as verified",
        "Entra ID needs this.",
      ),
    ),
  ]);
