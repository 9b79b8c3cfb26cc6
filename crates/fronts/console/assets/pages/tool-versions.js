// A tool's versions, what each changed, and its file in and out.

import { get, named, request, send, tools } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { reload, rename } from "../lib/router.js";
import { when } from "../lib/words.js";
import { changes } from "../parts/changes.js";
import { fieldsOf } from "../parts/fields.js";
import { dialog } from "../parts/forms.js";
import { paged } from "../parts/table.js";
import { publish, toolFrame } from "../parts/tool-frame.js";
import { button, card, downloadButton, tag, twoLines } from "../parts/ui.js";

/** @param {Visit} visit */
export async function toolVersionsPage(visit) {
  /** @type {Tool} */
  const tool = await get(tools.api(named(visit)));
  const chosen = Number(visit.query.get("version")) || tool.latest_version;
  /** @param {number} version */
  const fileOf = (version) => `${tools.api(tool)}/yaml?version=${version}`;
  /** @param {number} version */
  const textOf = async (version) => (version ? (await request("GET", fileOf(version))).text() : "");
  const versions = paged(`${tools.api(tool)}/versions`, { limit: 20 }, (/** @type {Version[]} */ items) =>
    h(
      "ul",
      "picks",
      items.map(({ number, saved_by, saved_at }) =>
        h(
          "li",
          "",
          h(
            "a",
            { href: `${location.pathname}?version=${number}`, "aria-current": number === chosen && "true" },
            twoLines(`Version ${number}`, [when(saved_at), ` · ${saved_by}`]),
            number === tool.published_version && tag("Published", "good"),
          ),
        ),
      ),
    ),
  );
  const [before, after] = await Promise.all([textOf(chosen - 1), textOf(chosen), versions.refresh()]);

  function editFile() {
    const draft = { yaml: after, draft: true };
    const sandbox_url = /** @type {Model} */ (tool).sandbox_url;
    dialog(
      "Edit as YAML",
      fieldsOf(draft).area("yaml", "Tool file", {
        rows: 16,
        class: "mono",
        spellcheck: "false",
        required: true,
        hint: "Change it, or paste another in its place.",
      }),
      {
        submit: "Save as a draft",
        work: () =>
          send("PUT", tools.api(tool), { ...draft, sandbox_url }).then(() => {
            rename(location.pathname);
            reload();
          }),
      },
    );
  }
  const publisher =
    chosen !== tool.published_version &&
    button(`Publish version ${chosen}`, () => publish(tool, chosen), { look: "primary" });
  return [
    toolFrame(visit.me, tool, [button("Edit as YAML", editFile), downloadButton("Export", fileOf(chosen))]),
    h(
      "div",
      "columns list-first",
      card("Versions", versions),
      card(
        [chosen > 1 ? `What version ${chosen} changed` : "The first version", publisher],
        before === after
          ? h("p", "muted", "Its file is the same as the one before.")
          : changes(before, after),
      ),
    ),
  ];
}
