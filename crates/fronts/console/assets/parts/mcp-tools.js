// A server's tools, and reading one before it is enabled.

import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label } from "../lib/words.js";
import { changes } from "./changes.js";
import { fieldsOf } from "./fields.js";
import { dialog } from "./forms.js";
import { serverPath } from "./mcp-server-form.js";
import { table } from "./table.js";
import { button, tag, twoLines } from "./ui.js";

/** @type {Record<string, Tone>} */
const TONES = { on: "good", changed: "warn", missing: "warn", blocked: "bad", unusable: "bad" };
const ACCESS = { write: "It writes: ask before each call", read: "It only reads: never ask" };
const UNSEEN = /[\p{Cf}\p{Co}\p{Default_Ignorable_Code_Point}]|[^\P{Cc}\n]/gu;

/** Every part of it. A model reads characters that a person cannot see, so those are spelled out. @param {Model} definition */
const inFull = (definition) =>
  Object.entries(definition)
    .filter(([, part]) => part !== null)
    .map(
      ([name, part]) => `${label(name)}: ${typeof part === "string" ? part : JSON.stringify(part, null, 2)}`,
    )
    .join("\n")
    .replace(UNSEEN, (character) => `[U+${character.codePointAt(0)?.toString(16).toUpperCase()}]`);

/** @param {McpTool} tool @param {(change: Model) => unknown} save */
function review({ name, status, served, digest, pin }, save) {
  const choice = { access: (status === "on" && pin?.access) || "write" };
  const now = inFull(served ?? {});
  const isChanged = status === "changed" && pin;
  const text = isChanged ? changes(inFull(pin.definition), now) : h("pre", "diff", h("span", "", now));
  text.tabIndex = 0;
  dialog(
    isChanged ? `What changed in ${name}` : name,
    [
      h("p", "muted", "These are the server's words. Enabling pins them, and any change withholds the tool."),
      text,
      fieldsOf(choice).choice("access", "What it does", ACCESS, {
        hint: "Judge for yourself. The server's hints are not believed.",
      }),
    ],
    { submit: isChanged ? "Accept the change" : "Enable", work: () => save({ name, digest, ...choice }) },
  );
}

/** @param {McpServer} server @param {McpTool[]} tools @param {() => unknown} refresh */
export function toolTable(server, tools, refresh) {
  /** @param {Model} change */
  const save = (change) => post(`${serverPath(server)}/tools`, change).finally(refresh);
  /** @type {import("./table.js").Columns<McpTool>} */
  const columns = {
    Tool: ({ prefixed_name, served, pin }) =>
      twoLines(h("code", "", prefixed_name), (pin?.definition ?? served)?.description?.slice(0, 200)),
    Status: ({ status, why }) => twoLines(tag(label(status), TONES[status]), status !== "changed" && why),
    Marked: ({ pin }) => pin && twoLines(label(pin.access), pin.reviewed_by ?? "By allow all"),
    Actions: (tool) => [
      ["off", "on", "changed"].includes(tool.status) &&
        button("Review", () => review(tool, save), { look: "quiet", name: `Review ${tool.name}` }),
      tool.pin &&
        button("Turn off", () => save({ name: tool.name, access: null }), {
          look: "quiet",
          name: `Turn off ${tool.name}`,
        }),
    ],
  };
  return tools.length
    ? table(`Tools of ${server.name}`, columns, tools)
    : h("p", "muted", "It serves no tools.");
}
