// One batch: its progress and live screen, then its approval or its results.

import { batches, get, list, named, post, runs, toolOf, tools } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { announce, keepFresh } from "../lib/live.js";
import { go } from "../lib/router.js";
import { duration, isActive, label, plural, prose, STATUSES, valueText, when } from "../lib/words.js";
import { dialog } from "../parts/forms.js";
import { waitingNotice } from "../parts/machine.js";
import { countsOf, progress, rowsEnded } from "../parts/progress.js";
import { fieldList, heldWrite, reviewCard } from "../parts/review.js";
import { screen } from "../parts/screen.js";
import { settleButton } from "../parts/settle.js";
import { paged, table } from "../parts/table.js";
import {
  badge,
  button,
  card,
  downloadButton,
  empty,
  filters,
  header,
  linkButton,
  more,
  notice,
  tag,
  toast,
} from "../parts/ui.js";

const RETRIED = ["failed", "blocked"];

/** @param {Batch} batch */
const awaitsApproval = (batch) => !isActive(batch) && !batch.approved_as && batch.counts.rehearsed > 0;

/** @param {Batch} batch */
export function batchState(batch) {
  if (batch.approved_as) return tag("Approved rehearsal");
  if (awaitsApproval(batch)) return tag("Ready to approve", "warn");
  const isPartial =
    batch.status === "failed" && (batch.counts.completed || batch.counts.skipped || batch.counts.unknown);
  return [
    isPartial ? tag("Needs attention", "warn") : badge(batch.status),
    batch.rehearsal && tag("Rehearsal"),
  ];
}

/** @param {Batch} batch */
function approve(batch) {
  const rows = plural(batch.counts.rehearsed, "row");
  const others = batch.rows - batch.counts.rehearsed;
  dialog(
    `Send ${rows} for real?`,
    [
      h("p", "", "Each is sent as it was rehearsed. Anything that differs is held, and put to a person."),
      others > 0 &&
        h("p", "", `Not sent: ${plural(others, "row")} that did not rehearse, for the reasons in the list.`),
    ],
    {
      submit: `Send ${rows}`,
      work: async () => go(batches.page(await post(`${batches.api(batch)}/approve`))),
    },
  );
}

/** What to do next. @param {Batch} batch */
function outcome(batch) {
  const { counts } = batch;
  const isUnfinished = RETRIED.some((status) => counts[status]) || rowsEnded(batch) < batch.rows;
  const retry =
    isUnfinished &&
    button("Try the rest again", () => post(`${batches.api(batch)}/resume`).then(() => announce()));
  const results = downloadButton("Download results", `${batches.api(batch)}/results`, "primary");
  if (batch.approved_as)
    return notice(
      "plain",
      "This rehearsal was approved",
      "",
      linkButton("See the real batch", batches.page({ ...batch, id: batch.approved_as })),
    );
  if (awaitsApproval(batch)) {
    return notice(
      "info",
      "Rehearsal finished. Nothing was sent.",
      "Look at what each row would send, and approve it if that is right.",
      [retry, button("Approve and send", () => approve(batch), { look: "primary", icon: "check" })],
    );
  }
  if (counts.unknown)
    return notice(
      "warn",
      `${plural(counts.unknown, "row")} may or may not be filed`,
      "None is sent again until you have looked in the site and settled it below.",
      [retry, results],
    );
  if (isUnfinished)
    return notice(
      "warn",
      "Some rows are not done",
      batch.error?.message ?? "Each says why below. A row that is filed is never sent again.",
      [retry, results],
    );
  return notice(
    "good",
    "Every row is done",
    "Your sheet is ready, with the results in new columns.",
    results,
  );
}

/** @param {Batch} batch */
const totals = (batch) =>
  card(
    "",
    h(
      "div",
      "row spread",
      h(
        "p",
        "",
        h("span", "big figure", rowsEnded(batch)),
        h("span", "muted", ` of ${plural(batch.rows, "row")}`),
      ),
      h("span", "muted", duration(batch.created_at, batch.ended_at)),
    ),
    progress(batch),
    h(
      "div",
      "row",
      countsOf(batch).map(([status, count]) =>
        tag(`${count} ${STATUSES[status][0].toLowerCase()}`, STATUSES[status][1]),
      ),
    ),
  );

/** A step's target is a role and a label, as in `select "Who paid?"`. @param {string} target */
const labelIn = (target) => /"(.*)"/s.exec(target)?.[1] ?? target;

/** @param {Batch} batch @param {BatchRow[]} rows */
function rowTable(batch, rows) {
  const outputs = [...new Set(rows.flatMap((row) => Object.keys(row.outputs)))];
  /** @type {import("../parts/table.js").Columns<BatchRow>} */
  const columns = {
    Row: ({ row, run }) =>
      run ? h("a", { class: "figure", href: runs.page({ ...batch, id: run }) }, `Row ${row}`) : `Row ${row}`,
    Holds: (row) =>
      !(row.entered.length && row.would_send.length) && row.label && h("span", "gist", row.label),
    Status: ({ status }) => badge(status),
    ...Object.fromEntries(
      outputs.map((name) => [label(name), (/** @type {BatchRow} */ row) => valueText(row.outputs[name])]),
    ),
    "Would send": ({ entered, would_send }) =>
      would_send.length > 0 && [
        entered.length > 0 && fieldList(entered, labelIn),
        more(plural(would_send.length, "request"), would_send.map(heldWrite)),
      ],
    Why: ({ error, note }) => (error || note) && prose(error?.message ?? note ?? ""),
    Actions: ({ status, row }) =>
      status === "unknown" && settleButton(batch, `${batches.api(batch)}/rows/${row}`),
  };
  return rows.length
    ? table("Rows", columns, rows)
    : empty("sheet", "No rows yet", "A row shows once it has ended.");
}

/** @param {Visit} visit */
export async function batchPage(visit) {
  const [{ me, signal }, path] = [visit, batches.api(named(visit))];
  /** @type {Batch} */
  let batch = await get(path);
  const stop = () => post(`${path}/cancel`).then(() => toast("Stopped."));
  const head = slot(() => [
    header(batch.sheet, {
      back: ["Batches", "/batches"],
      mark: batchState(batch),
      about: [
        h("a", { href: tools.page(toolOf(batch)) }, batch.tool_name),
        batch.machine !== "builtin" && ` on ${batch.machine}`,
        ` · started by ${batch.requester}, `,
        when(batch.created_at),
      ],
      actions: isActive(batch) && button("Stop", stop, { look: "danger", icon: "stop" }),
    }),
  ]);
  const next = slot(() => !isActive(batch) && outcome(batch), h("div", { class: "slot", role: "status" }));
  const figures = slot(totals);
  const questions = slot((/** @type {Review | undefined} */ review) => review && reviewCard(review, me));
  const query = { status: "" };
  const rows = paged(`${path}/rows`, query, (/** @type {BatchRow[]} */ items) => rowTable(batch, items));
  const kinds = slot(
    (/** @type {string[]} */ statuses) =>
      (statuses.length > 1 || query.status) &&
      filters(
        "Rows to show",
        { "": "All", ...Object.fromEntries(statuses.map((status) => [status, STATUSES[status][0]])) },
        query.status,
        (status) => {
          query.status = status;
          rows.restart();
        },
      ),
  );
  const view = screen();
  const caption = slot((/** @type {Run} */ run) =>
    h(
      "p",
      "muted",
      h("a", { href: runs.page(run) }, `Row ${run.row}`),
      ` · ${Object.values(run.inputs).slice(0, 3).join(" · ")}`,
    ),
  );
  const live = h("div", "stack", view.element, caption);

  await keepFresh(
    signal,
    ({ type, data }) => type.startsWith("review.") || [data.id, data.batch_id].includes(batch.id),
    async () => {
      /** @type {[Batch, Listing<Run>]} */
      const [now, { items: going }] = await Promise.all([
        get(path),
        list("/sessions", { batch_id: batch.id, status: "active" }),
      ]);
      batch = now;
      await rows.refresh();
      const asking = going.findLast(({ status }) => status === "needs_input");
      /** @type {Review[]} */
      const reviews = asking ? (await get(runs.api(asking))).reviews : [];
      const run = asking ?? going.at(-1);
      head.show([batch.status, batch.approved_as]);
      next.show([batch.status, batch.approved_as, batch.counts]);
      figures.show(batch);
      kinds.show(countsOf(batch).map(([status]) => status));
      questions.show(reviews.find(({ status }) => status === "pending"));
      live.hidden = !isActive(batch) || batch.queue?.state === "waiting_for_worker";
      if (!isActive(batch)) view.showLast(batch, []);
      else view.watch(run, signal);
      if (run) caption.show(run);
    },
    150,
  );
  return [
    head,
    waitingNotice(path, batch, signal),
    next,
    questions,
    h("div", "stage", h("div", "stack loose", figures, card(["Rows", kinds], rows)), live),
  ];
}
