import { post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { label, plural, when } from "../lib/words.js";
import { paged, table } from "../parts/table.js";
import { button, card, empty, header, more, notice } from "../parts/ui.js";

/** @type {import("../parts/table.js").Columns<AuditEntry>} */
const COLUMNS = {
  What: ({ action }) => label(action),
  Who: ({ actor }) => actor || h("span", "muted", "The server"),
  About: ({ subject, details }) =>
    more(
      h(
        "span",
        "gist",
        details.name ?? details.tool_name ?? details.order?.tool_name ?? (subject || "Details"),
      ),
      h("pre", "mono", JSON.stringify({ subject, ...details }, null, 2)),
    ),
  When: ({ at }) => when(at),
};

export async function auditPage() {
  const listing = paged("/audit", { newest_first: true }, (/** @type {AuditEntry[]} */ items) =>
    items.length
      ? table("Audit log", COLUMNS, items)
      : empty("file", "Nothing yet", "Each sign-in, change and run is entered here."),
  );
  await listing.refresh();
  const verdict = h("div", { class: "slot", role: "status" });
  async function verify() {
    /** @type {{runs: number, screenshots: number, head: string, findings: {run: string | null, what: string}[]}} */
    const { runs, screenshots, head, findings } = await post("/audit/verify");
    fill(
      verdict,
      findings.length
        ? notice(
            "bad",
            "The evidence has been changed",
            findings.map(({ run, what }) => h("p", "", run && `Run ${run}: `, what)),
          )
        : notice(
            "good",
            "Nothing has been changed",
            `The log, ${plural(runs, "run")} and ${plural(screenshots, "screenshot")} match their signatures. The newest entry is \`${head}\`.`,
          ),
    );
  }
  return [
    header("Audit log", {
      about: "Who did what, in a signed chain.",
      actions: button("Check for tampering", verify, { icon: "shield" }),
    }),
    verdict,
    card("", listing),
  ];
}
