// Adding an MCP server, or changing one.

import { API, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { reload } from "../lib/router.js";
import { across, fieldsOf, withoutBlanks } from "./fields.js";
import { dialog } from "./forms.js";
import { more } from "./ui.js";

/** @type {Record<string, string>} */
export const AUTHS = {
  none: "None",
  header: "API key in a header",
  query: "API key in the query",
  oauth: "OAuth, for each person",
};
const PLAIN = ["name", "description", "url", "secret", "allow_all"];
const LIMITS = ["review_minutes", "timeout_seconds", "calls_per_minute"];

/** @param {Partial<McpServer>} server */
export const serverPath = ({ agent_id, id }) => `/agents/${agent_id}/mcp-servers${id ? `/${id}` : ""}`;

/** Only what belongs to the chosen type. @param {Model} auth */
function authOf({ type, name, client_id, scopes, endpoints, omit_resource }) {
  if (type !== "oauth") return type === "none" ? { type } : { type, name };
  const hasEndpoints = endpoints?.authorization_url || endpoints?.token_url;
  return { type, client_id, scopes, omit_resource, endpoints: hasEndpoints ? endpoints : null };
}

/** @param {Model} draft */
function authFields(draft) {
  const field = fieldsOf(draft);
  const placeholder = draft.has_secret && "Stored. Type to replace it.";
  if (draft.auth.type === "none") return [];
  if (draft.auth.type !== "oauth") {
    return across(
      field.text("auth.name", draft.auth.type === "header" ? "Header" : "Parameter", { required: true }),
      field.secret("secret", "API key", { placeholder }),
    );
  }
  return [
    field.list("auth.scopes", "Scopes", { placeholder: "Those that it asks for", hint: "One on each line." }),
    more(
      "A client that you registered by hand",
      field.text("callback_url", "Callback URL", { readonly: true, hint: "Give this to the provider." }),
      across(
        field.text("auth.client_id", "Client ID"),
        field.secret("secret", "Client secret", { placeholder }),
      ),
      across(
        field.text("auth.endpoints.authorization_url", "Authorization URL", {
          type: "url",
          placeholder: "Discovered",
        }),
        field.text("auth.endpoints.token_url", "Token URL", { type: "url", placeholder: "Discovered" }),
      ),
      field.check("auth.omit_resource", "Send no resource parameter", "Entra ID may need this."),
    ),
  ];
}

/** @param {Partial<McpServer>} server With no id, it is added. */
export function editServer(server) {
  /** @type {Model} */
  const draft = { auth: { type: "none" }, ...structuredClone(server) };
  draft.callback_url ??= `${location.origin}${API}/mcp/callback`;
  const field = fieldsOf(draft);
  const details = h("div", "slot", authFields(draft));
  const type = field.choice("auth.type", "Authentication", AUTHS);
  type.addEventListener("input", () => {
    draft.secret = null;
    fill(details, authFields(draft));
  });
  function work() {
    const given = Object.fromEntries([...PLAIN, ...LIMITS].map((name) => [name, draft[name]]));
    const change = withoutBlanks({ ...given, reviewers: draft.reviewers ?? [], auth: authOf(draft.auth) });
    return send(server.id ? "PATCH" : "POST", serverPath(server), change).then(reload);
  }
  dialog(
    server.id ? `Edit ${server.name}` : "Add an MCP server",
    [
      field.text("name", "Name", { required: true, maxlength: 40 }),
      field.area("description", "What it is for", { required: true, hint: "The agent picks tools by this." }),
      field.text("url", "Address", {
        type: "url",
        required: true,
        placeholder: "https://orders.example.com/mcp",
        hint: server.id && "A new address turns every tool off, and forgets the key and all tokens.",
      }),
      type,
      details,
      more(
        "Approvals and limits",
        field.list("reviewers", "Who approves writes", { placeholder: "The agent's owner" }),
        across(
          field.number("review_minutes", "Minutes to approve", { placeholder: 120 }),
          field.number("timeout_seconds", "Seconds for a call", { placeholder: 60 }),
          field.number("calls_per_minute", "Calls a minute", { placeholder: 60 }),
        ),
        field.check(
          "allow_all",
          "Allow all tools",
          "New tools are pinned unread, and each call of one needs approval.",
        ),
      ),
    ],
    { submit: server.id ? "Save" : "Add", work },
  );
}
