// The heading and tabs of a tool's pages, and the saving that its editing pages share.

import { mayEdit, post, send, tools } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { go, guard, reload } from "../lib/router.js";
import { withoutBlanks } from "./fields.js";
import { runOneRow } from "./launch.js";
import { button, header, notice, tabs, tag, toast } from "./ui.js";

/** @param {Tool} tool */
export const hasDraft = (tool) => tool.version !== tool.published_version;

/** @param {Tool} tool */
export const toolState = (tool) =>
  !tool.enabled ? tag("Turned off") : hasDraft(tool) ? tag("Draft", "warn") : tag("Published", "good");

/** @param {Tool} tool @param {number} version */
export async function publish(tool, version) {
  await post(`${tools.api(tool)}/publish`, { version });
  toast(`Version ${version} is published. Runs use it from now on.`);
  reload();
}

/** @param {Person} me @param {Tool} tool @param {Child} [actions] */
export function toolFrame(me, tool, actions, mark = /** @type {Child} */ (toolState(tool))) {
  const page = tools.page(tool);
  return [
    header(tool.name, { back: ["Tools", "/"], mark, actions }),
    mayEdit(me, tool.maker) &&
      tabs("This tool", [
        ["Steps", page],
        ["Run", `${page}/sheet`],
        ["Settings", `${page}/settings`],
        ["Sharing", `${page}/sharing`],
        ["Versions", `${page}/versions`],
      ]),
  ];
}

/**
 * A page whose fields change `tool`. It hears of a change by an `input` event.
 * @param {Person} me @param {Tool} tool
 */
export function toolEditor(me, tool) {
  const text = () =>
    JSON.stringify(withoutBlanks({ ...tool, version: null, latest_version: null, published_version: null }));
  let saved = text();
  const isUnsaved = () => text() !== saved;
  guard(isUnsaved);

  const mark = slot((/** @type {unknown[]} */ [unsaved]) => (unsaved ? tag("Not saved") : toolState(tool)));
  const warnings = slot((/** @type {Problem[]} */ all) =>
    all.map(({ message }) => notice("warn", "", message)),
  );
  const changed = () => mark.show([isUnsaved(), hasDraft(tool), tool.enabled]);

  /** @param {boolean} draft */
  async function save(draft) {
    if (!isUnsaved()) return;
    // What she types meanwhile stays unsaved.
    const sent = text();
    const reply = await send("PUT", tools.api(tool), { ...JSON.parse(sent), draft });
    const { version, latest_version, published_version } = reply;
    Object.assign(tool, { version, latest_version, published_version });
    saved = sent;
    // The steps' own faults are shown beside them.
    warnings.show(reply.warnings.filter((/** @type {Problem} */ { code }) => code !== "INVALID_TOOL"));
    changed();
  }
  async function saveAndPublish() {
    await save(false);
    if (hasDraft(tool)) {
      tool.published_version = (
        await post(`${tools.api(tool)}/publish`, { version: tool.version })
      ).published_version;
    }
    changed();
    toast(`Version ${tool.version} is published. Runs use it from now on.`);
  }
  const actions = [
    button("Save draft", () => save(true).then(() => toast("Saved.")), { look: "quiet" }),
    button("Test", () => save(true).then(() => runOneRow(tool, true)), { icon: "play" }),
    button("Publish", saveAndPublish, { look: "primary" }),
  ];
  /** Her changes go with her to the tool's other tabs, as a draft. @param {MouseEvent} event */
  function onclick(event) {
    const address = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!isUnsaved() || !address?.startsWith(tools.page(tool))) return;
    event.preventDefault();
    event.stopPropagation();
    save(true).then(() => go(address));
  }
  changed();
  return {
    saveDraft: () => save(true),
    /** @param {Child[]} body */
    page: (...body) =>
      h(
        "div",
        { class: "slot", oninput: changed, onclick },
        toolFrame(me, tool, actions, mark),
        warnings,
        body,
      ),
  };
}
