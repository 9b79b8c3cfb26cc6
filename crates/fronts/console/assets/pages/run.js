// One run: the test view while it goes, the page that a review's mail links to, and its record afterwards.

import { batches, get, mayEdit, named, post, runs, toolSeenBy, tools } from "../lib/api.js";
import { fill, h, slot } from "../lib/dom.js";
import { announce, keepFresh } from "../lib/live.js";
import { isActive, label, STATUSES, valueText, when } from "../lib/words.js";
import { runOneRow } from "../parts/launch.js";
import { waitingNotice } from "../parts/machine.js";
import { reviewCard } from "../parts/review.js";
import { runSummary } from "../parts/run-summary.js";
import { lastAddress, screen } from "../parts/screen.js";
import { settleButton } from "../parts/settle.js";
import { takeOver } from "../parts/take-over.js";
import { transcript } from "../parts/transcript.js";
import { badge, button, card, downloadButton, header, linkButton, more, notice, tag } from "../parts/ui.js";

/** @param {Run} run */
function ending(run) {
  const [word, tone] = STATUSES[run.status];
  const noun = run.test ? "Test" : "Run";
  const read = Object.entries(run.outputs).filter(([, value]) => typeof value !== "object");
  const outputs = read.map(([name, value]) => `${label(name)}: ${valueText(value)}`).join(" · ");
  const earlier =
    run.earlier_run && linkButton("See the earlier run", runs.page({ ...run, id: run.earlier_run }));
  const said = [run.error?.message, run.note, outputs].filter(Boolean).join(" ");
  switch (run.status) {
    case "rehearsed":
      return notice(
        "good",
        run.test ? "Test completed" : "Rehearsal completed",
        `Nothing was sent: this was a rehearsal, so any steps after the sending were not tried. What it would have sent is below. ${said}`,
      );
    case "unknown":
      return notice(tone, "It is not known whether this row was filed", said, [
        earlier,
        settleButton(run, runs.api(run)),
      ]);
    default:
      return notice(tone, `${noun} ${word.toLowerCase()}`, said, earlier);
  }
}

/** @param {Run} run @param {Tool | null} tool @param {Person} me */
function heading(run, tool, me) {
  const isAuthor = tool && mayEdit(me, tool.maker);
  const stop = () => post(`${runs.api(run)}/cancel`).then(() => announce());
  return header(run.row ? `${run.goal}, row ${run.row}` : run.goal, {
    back: run.batch_id ? ["Batch", batches.page({ ...run, id: run.batch_id })] : ["Activity", "/activity"],
    mark: [
      badge(run.status),
      run.test && tag("Test"),
      run.rehearsal && run.status !== "rehearsed" && tag("Rehearsal"),
    ],
    about: [`Started by ${run.requester}, `, when(run.created_at)],
    actions: isActive(run)
      ? button(run.batch_id ? "Stop the batch" : "Stop", stop, { look: "danger", icon: "stop" })
      : [
          run.step_count > 0 && downloadButton("Export", `${runs.api(run)}/replay`, "quiet"),
          isAuthor && linkButton("Edit the steps", tools.page(tool)),
          isAuthor &&
            run.test && [
              button("Test again", () => runOneRow(tool, true), { icon: "play" }),
              !run.error &&
                linkButton("Run a sheet", `${tools.page(tool)}/sheet`, { look: "primary", icon: "sheet" }),
            ],
        ],
  });
}

/** @param {Visit} visit */
export async function runPage(visit) {
  const [{ me, signal }, own] = [visit, named(visit)];
  /** @type {RunDetail} */
  let run = await get(runs.api(own));
  const tool = await toolSeenBy(run, me);

  const view = screen();
  const hands = takeOver(own, view, signal);
  const steps = transcript(own, (upTo) => view.showLast(own, upTo), signal);
  const head = slot(() => heading(run, tool, me));
  const outcome = slot(() => !isActive(run) && ending(run), h("div", { class: "slot", role: "status" }));
  const question = slot((/** @type {Review | undefined} */ review) => review && reviewCard(review, me));
  const instructions = slot(
    (/** @type {string | null} */ text) =>
      text && Object.assign(more("Instructions", h("pre", "steps-text", text)), { open: run.test }),
  );
  const controls = slot((/** @type {{isLive: boolean, any: boolean}} */ { isLive, any }) =>
    isLive ? me.email === run.account && hands.element : any && steps.controls,
  );
  const summary = slot((/** @type {RunDetail} */ now) => runSummary(now, tool));

  function draw() {
    const isLive = isActive(run);
    const review = run.reviews.find(({ status }) => status === "pending");
    // A yes to signing in by hand takes the controls back.
    if (!isLive || (!review && question.hasChildNodes())) hands.letGo();
    head.show(run.status);
    outcome.show(run.status);
    question.show(review);
    instructions.show(run.instructions);
    controls.show({ isLive, any: run.steps.length > 0 });
    if (isLive) view.watch(own, signal, lastAddress(run.steps));
    if (isLive) fill(steps.detail);
    steps.show(run.steps, !isLive);
    summary.show(run);
    // A step is announced a moment before its evidence is written.
    if (isLive && run.steps.length < run.step_count)
      setTimeout(announce, 300, { type: "run.changed", data: own });
  }
  await keepFresh(
    signal,
    ({ data }) => [data.id, data.session_id].includes(own.id),
    async () => {
      if (head.hasChildNodes()) run = await get(runs.api(own));
      draw();
    },
    100,
  );

  return [
    head,
    waitingNotice(runs.api(own), run, signal),
    outcome,
    question,
    h(
      "div",
      "stage",
      card("Steps", instructions, steps.list, h("p", "muted", "Steps show here as they are recorded.")),
      h("div", "stack", view.element, controls, steps.detail),
    ),
    summary,
  ];
}
