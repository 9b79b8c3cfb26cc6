import { batches } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { about, keepFresh } from "../lib/live.js";
import { plural, when } from "../lib/words.js";
import { progress, rowsEnded } from "../parts/progress.js";
import { paged, table } from "../parts/table.js";
import { card, empty, header, linkButton, twoLines } from "../parts/ui.js";
import { batchState } from "./batch.js";

/** @type {import("../parts/table.js").Columns<Batch>} */
const COLUMNS = {
  Sheet: (batch) =>
    twoLines(h("a", { class: "cover", href: batches.page(batch) }, batch.sheet), batch.tool_name),
  Status: (batch) => h("div", "row", batchState(batch)),
  Progress: (batch) => twoLines(progress(batch), `${rowsEnded(batch)} of ${plural(batch.rows, "row")}`),
  Started: (batch) => twoLines(when(batch.created_at), batch.requester),
};

/** @param {Visit} visit */
export async function batchesPage({ signal }) {
  const listing = paged("/batches", { limit: 25 }, (/** @type {Batch[]} */ items) =>
    items.length
      ? table("Batches", COLUMNS, items)
      : empty(
          "sheet",
          "No batches yet",
          "Choose a tool and drop a sheet on it. Each row becomes a run.",
          linkButton("Choose a tool", "/"),
        ),
  );
  await keepFresh(signal, about("batch"), listing.refresh, 500);
  return [header("Batches", { about: "Each sheet that has been rehearsed or sent." }), card("", listing)];
}
