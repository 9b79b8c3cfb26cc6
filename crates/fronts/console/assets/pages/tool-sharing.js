import { get, named, send, tools } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { fieldsOf, withoutBlanks } from "../parts/fields.js";
import { form } from "../parts/forms.js";
import { toolFrame } from "../parts/tool-frame.js";
import { card, toast } from "../parts/ui.js";

/** @param {Visit} visit */
export async function toolSharingPage(visit) {
  /** @type {Tool} */
  const tool = await get(tools.api(named(visit)));
  const field = fieldsOf(tool.sharing);
  const work = () =>
    send("PUT", `${tools.api(tool)}/sharing`, withoutBlanks(tool.sharing)).then(() => toast("Saved."));
  return [
    toolFrame(visit.me, tool),
    h(
      "div",
      "narrow",
      card(
        "Who may run it",
        h("p", "muted", "They run the published version, and cannot change it."),
        form(
          [
            field.check("everyone", "Everyone who can sign in"),
            field.list("people", "These people", { rows: 3, hint: "One email address on each line." }),
            tool.run_as === "maker" &&
              field.check(
                "lend_access",
                "Lend my access",
                "This tool runs under its maker's account, so their runs use the maker's stored sign-ins. To have each use her own, change Whose account under Settings.",
              ),
          ],
          { submit: "Save", work },
        ),
      ),
    ),
  ];
}
