import { all, get, named, send, tools } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go, guard } from "../lib/router.js";
import { dryRun } from "../parts/dry-run.js";
import { across, fieldsOf } from "../parts/fields.js";
import { removeButton } from "../parts/forms.js";
import { limits } from "../parts/limits.js";
import { toolEditor } from "../parts/tool-frame.js";
import { card, more } from "../parts/ui.js";

/** @param {Visit} visit */
export async function toolSettingsPage(visit) {
  /** @type {[Tool, {name: string, allowed: boolean}[], Machine[], Machine[]]} */
  const [tool, models, machines, pools] = await Promise.all([
    get(tools.api(named(visit))),
    all("/models"),
    all("/machines"),
    all("/pools"),
  ]);
  const places = [...machines, ...pools].map(({ name }) => name).concat(tool.machine ?? []);
  const editor = toolEditor(visit.me, tool);
  const field = fieldsOf(tool);
  async function remove() {
    await send("DELETE", tools.api(tool));
    guard(() => false);
    go("/");
  }
  return editor.page(
    h(
      "div",
      "columns",
      h(
        "div",
        "stack loose",
        card(
          "Where it may go",
          field.list("access.websites", "Websites", {
            placeholder: "Those that the steps name",
            hint: "One on each line. `*.example.com` covers its subdomains.",
          }),
          field.check(
            "access.enforce_https",
            "Secure pages only (HTTPS)",
            "Pages on the server's own computer count as secure.",
          ),
          more(
            "Apps, scripts and images",
            field.list("access.apps", "Apps", { hint: "One on each line." }),
            field.check("access.strict", "Pages may load only from those websites and the hosts below"),
            field.list("access.assets", "Hosts of scripts and images"),
          ),
        ),
        card(
          "Guardrails",
          limits(field, "guardrails"),
          more(
            "Pace",
            across(
              field.number("guardrails.rows_per_minute", "Most rows a minute"),
              field.number("guardrails.parallel_runs", "Most runs at once"),
              field.text("guardrails.settling_delay", "Time for a filed row to show", {
                hint: "Such as 30s or 5m.",
              }),
            ),
          ),
        ),
        card(
          "Supervision",
          across(
            field.list("supervision.reviewers", "Reviewers", {
              rows: 1,
              placeholder: "Whoever starts the run",
              hint: "One email address on each line.",
            }),
            field.text("supervision.timeout", "A question waits", {
              hint: "Such as 30m or 2h. Then the run is blocked.",
            }),
          ),
        ),
        card(
          "Model",
          field.text("model", "Model for steps that are not plain", {
            list: "models",
            placeholder: "None: the built-in reader only",
            hint: "A model is shown the pages of those steps.",
          }),
          h(
            "datalist",
            { id: "models" },
            models.filter(({ allowed }) => allowed).map(({ name }) => h("option", { value: name })),
          ),
          field.check("vision", "Show the model a screenshot at every turn"),
          field.check(
            "shortcuts",
            "Take shortcuts",
            "Later rows open the form at once, if the first clicks only lead there.",
          ),
        ),
        card(
          "Machine and account",
          across(
            field.choice(
              "machine",
              "Machine",
              Object.fromEntries([["", "The built-in browser"], ...places.map((name) => [name, name])]),
            ),
            field.choice("run_as", "Whose account", {
              maker: `The maker's (${tool.maker})`,
              user: "That of whoever starts it",
            }),
          ),
          more(
            "A remote executor",
            field.text("sandbox_url", "Its address", { placeholder: "https://executor.example.com" }),
            field.secret("sandbox_secret", "Its secret", {
              placeholder: tool.has_sandbox_secret && "Stored. Type to replace it.",
            }),
          ),
        ),
        card(
          [
            "Use",
            removeButton(
              "Delete",
              "this tool",
              "Its versions go. Its runs, and its record of filed rows, stay.",
              remove,
            ),
          ],
          field.check("enabled", "Turned on", "A tool that is turned off can only be tested."),
          field.text("use_case", "Kind of job", { placeholder: "data-entry" }),
        ),
      ),
      h("div", "sticky", dryRun(tool, editor.saveDraft)),
    ),
  );
}
