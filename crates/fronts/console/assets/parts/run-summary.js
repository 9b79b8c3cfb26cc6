import { runs } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration, label, money, plural, span, sum, valueText, when } from "../lib/words.js";
import { heldWrite, wording } from "./review.js";
import { lastAddress } from "./screen.js";
import { badge, card, downloadButton, facts } from "./ui.js";

/** @param {Run} run @param {Tool | null} tool */
const outputs = (run, tool) =>
  facts(
    Object.entries(run.outputs).map(([name, value]) => [
      label(name),
      tool?.outputs[name]?.type === "file"
        ? downloadButton("Download", `${runs.api(run)}/outputs/${encodeURIComponent(name)}`)
        : valueText(value),
    ]),
    "ledger",
  );

/** @param {RunDetail} run @param {Tool | null} tool None if it is gone, or not hers to see. */
export function runSummary(run, tool) {
  const { steps, cost } = run;
  const apps = steps.filter(({ kind, error }) => kind === "launch" && !error).map(({ target }) => target);
  const spent = [
    plural(cost.calls, "call"),
    plural(cost.input_tokens + cost.output_tokens, "token"),
    cost.money && money(cost.money),
  ];
  const answered = run.reviews.filter(({ status }) => status !== "pending");
  const inputs = Object.entries(run.inputs);
  return [
    h(
      "div",
      "sides",
      inputs.length > 0 &&
        card(
          "Inputs",
          facts(
            inputs.map(([name, value]) => [label(name), value]),
            "ledger",
          ),
        ),
      Object.keys(run.outputs).length > 0 && card("Outputs", outputs(run, tool)),
      run.would_send.length > 0 && card("What it would have sent", run.would_send.map(heldWrite)),
      answered.length > 0 &&
        card(
          "Questions",
          facts(
            answered.map((review) => [
              wording(review)[0],
              [badge(review.status), " ", review.text, review.answered_by && ` by ${review.answered_by}`],
            ]),
            "ledger",
          ),
        ),
    ),
    card(
      "Summary",
      tool && h("p", "muted", tool.description),
      facts([
        ["Result", badge(run.status)],
        ["Duration", run.started_at && duration(run.started_at, run.ended_at)],
        ["Actions", steps.length],
        ["Failed steps", run.failed_steps],
        [
          "Mean time an action",
          steps.length > 0 && span(sum(steps.map((step) => step.duration_ms)) / steps.length),
        ],
        ["Screenshots", steps.filter((step) => step.has_screenshot).length],
        ["Escalations", run.escalations],
        [
          "Model",
          run.model === "builtin" ? "Built-in reader" : `${run.model}: ${spent.filter(Boolean).join(", ")}`,
        ],
        ["Machine", run.machine === "builtin" ? "Built-in browser" : (run.ran_on?.machine ?? run.machine)],
        ["Account on the machine", run.ran_on?.account],
        ["Under the account of", run.account],
        ["Sites and apps used", [...run.websites, ...new Set(apps)].join(", ") || "None"],
        ["Credentials used", run.credentials.join(", ") || "None"],

        ["Tool version", run.tool_version],
        ["Settled by", run.resolved_by],
        ["Kept until", run.expires_at && when(run.expires_at)],
      ]),
      facts([["Last address", lastAddress(steps)]], "wide"),
    ),
  ];
}
