// From a dropped sheet to a batch: its columns matched, and its bad cells marked.

import { all, get, mayEdit, named, post, send, tools, upload } from "../lib/api.js";
import { fill, h, inTurn, slot } from "../lib/dom.js";
import { label, plainName, plural, prose } from "../lib/words.js";
import { DATE_ORDERS } from "../parts/declarations.js";
import { across, fieldsOf, withoutBlanks } from "../parts/fields.js";
import { dialog } from "../parts/forms.js";
import { launchBatch, runOneRow } from "../parts/launch.js";
import { sheetDrop } from "../parts/sheet-drop.js";
import { table } from "../parts/table.js";
import { hasDraft, publish, toolFrame } from "../parts/tool-frame.js";
import { button, card, empty, messageOf, more, notice, tag, toast } from "../parts/ui.js";

/** The first rows, and any later one with a fault. @param {Tool} tool @param {SheetCheck} check */
function preview(tool, { sample, faults }) {
  const numbers = new Set([
    ...faults.flatMap(({ row }) => row ?? []),
    ...sample.map((_, index) => index + 1),
  ]);
  /** @param {number} row @param {string | null} input */
  function cell(row, input) {
    const fault = faults.find((own) => own.row === row && own.input === input);
    return fault
      ? h("mark", "", prose(fault.message.replace(` (${input}):`, ":")))
      : input && sample[row - 1]?.[input];
  }
  const columns = Object.keys(tool.inputs).map((name) => [
    label(name),
    (/** @type {number} */ row) => cell(row, name),
  ]);
  return table(
    "The sheet's rows, those with faults first",
    { Row: String, Fault: (row) => cell(row, null), ...Object.fromEntries(columns) },
    [...numbers],
    "grid",
  );
}

/** @param {Visit} visit @param {Tool} tool @param {string} name @param {string} upload_id */
async function examine({ me }, tool, name, upload_id) {
  const names = Object.keys(tool.inputs);
  /** What she has said about each input. @type {Model[]} */
  const said = names.map(() => ({}));
  /** @type {Model} */
  const order = {};
  /** @param {string} what */
  const saidOf = (what) => Object.fromEntries(names.map((input, index) => [input, said[index][what]]));
  const choice = () =>
    withoutBlanks({
      upload_id,
      worksheet: order.worksheet,
      columns: saidOf("column"),
      date_orders: saidOf("dates"),
    });
  const field = fieldsOf(order);
  const memory = `columns of ${tool.id}`;
  /** @param {boolean} rehearse */
  function start(rehearse) {
    localStorage.setItem(memory, JSON.stringify(saidOf("column")));
    return launchBatch(tool, { ...withoutBlanks({ ...order, worksheet: null }), sheet: choice(), rehearse });
  }
  /** Gives each input that has no column the one that `pick` names. @param {Record<string, string[]>} unmatched @param {(input: string, spare: string[]) => string | undefined} pick */
  function assign(unmatched, pick) {
    for (const [input, spare] of Object.entries(unmatched)) {
      const free = spare.filter((header) => !said.some(({ column }) => column === header));
      said[names.indexOf(input)].column = pick(input, free);
    }
    return check();
  }
  /** @param {Record<string, string[]>} unmatched */
  function guesses(unmatched) {
    const pairs = Object.entries(unmatched).filter(([, [best]]) => best);
    const words = pairs.map(([input, [best]]) => `“${best}” for ${label(input)}`).join(", ");
    const accept = () =>
      assign(unmatched, (input, free) => free.find((header) => header === unmatched[input][0]));
    return (
      pairs.length > 0 &&
      notice(
        "info",
        "Are these the columns?",
        `${words}.`,
        button("Use these columns", accept, { look: "primary" }),
      )
    );
  }

  /** @param {string[]} key */
  const saveKey = (key) => send("PATCH", tools.api(tool), { key }).then(check);
  /** @param {SheetCheck} check */
  function outcome({ rows, invalid_rows, filed_rows, faults, notes, proposed_key, unmatched }) {
    const general = faults.filter(({ row }) => row === null);
    const ready = rows - invalid_rows;
    order.skip_invalid = invalid_rows > 0;
    const sendNow = () =>
      dialog(
        `Send ${plural(ready, "row")} now?`,
        h(
          "p",
          "",
          "They are filed in the site for real, with no rehearsal. Any that are filed already are skipped.",
        ),
        { submit: `Send ${plural(ready, "row")}`, work: () => start(false) },
      );
    return [
      guesses(unmatched),
      general.map(({ message }) => notice("bad", "", message)),
      notes.map((note) => notice("plain", "", note)),
      !general.length &&
        (proposed_key
          ? notice(
              "warn",
              "What tells one row from another?",
              `So that no row is filed twice, the tool must know. In this sheet, ${proposed_key.map(label).join(" and ") || "no column"} would do.`,
              mayEdit(me, tool.maker) &&
                proposed_key.length > 0 &&
                button("Use that, and publish", () => saveKey(proposed_key), { look: "primary" }),
            )
          : notice(
              invalid_rows || !ready ? "warn" : "good",
              filed_rows
                ? `${plural(ready - filed_rows, "row")} ready, and ${plural(filed_rows, "row")} already filed`
                : `${plural(ready, "row")} ready`,
              invalid_rows
                ? `${plural(invalid_rows, "row")} with marked cells will be left out. Or put the sheet right, and drop it again.`
                : "A rehearsal does every step, and sends nothing.",
              ready > 0 && [
                button("Send now", sendNow),
                button("Rehearse", () => start(true), { look: "primary", icon: "play" }),
              ],
            )),
    ];
  }
  /** @param {Pick<SheetCheck, "headers" | "unmatched" | "ambiguous_dates">} check */
  const matches = ({ headers, unmatched, ambiguous_dates }) =>
    across(
      names.map((input, index) => {
        const own = fieldsOf(said[index]);
        const same = headers.find(
          (header) => plainName(header) === plainName(tool.inputs[input].column ?? input),
        );
        const isLost = input in unmatched;
        const first = isLost
          ? "Choose its column"
          : (same ??
            (tool.inputs[input].required ? "Found by its likeness" : "Found by its likeness, or empty"));
        const others = headers.filter((header) => header !== same).map((header) => [header, header]);
        return [
          own.choice(
            "column",
            label(input),
            { "": first, ...Object.fromEntries(others) },
            { "aria-invalid": `${isLost}` },
          ),
          (ambiguous_dates.includes(input) || said[index].dates) &&
            own.choice("dates", `Dates in ${label(input)}`, DATE_ORDERS, {
              "aria-invalid": `${!said[index].dates}`,
            }),
        ];
      }),
    );

  const verdict = slot((/** @type {SheetCheck | string} */ own) =>
    typeof own === "string" ? notice("bad", "This sheet cannot be read", own) : outcome(own),
  );
  const columns = slot(
    (/** @type {Parameters<typeof matches>[0] | null} */ own) =>
      own && names.length > 0 && card("Columns", matches(own)),
  );
  const rows = slot(
    (/** @type {SheetCheck | null} */ own) =>
      (own?.rows && card([name, tag(plural(own.rows, "row"))], preview(tool, own))) || null,
  );
  async function check() {
    /** @type {SheetCheck | string} */
    const checked = await post(`${tools.api(tool)}/check-sheet`, choice()).catch(messageOf);
    const read = typeof checked === "string" ? null : checked;
    verdict.show(checked);
    columns.show(
      read && { headers: read.headers, unmatched: read.unmatched, ambiguous_dates: read.ambiguous_dates },
    );
    rows.show(read);
    return read;
  }
  /** @param {Event} event */
  async function attach({ target }) {
    const files = Array.from((target instanceof HTMLInputElement && target.files) || []);
    for (const file of files) await upload(file, upload_id);
    toast(`${plural(files.length, "file")} added.`);
    await check();
  }
  const [first, lastTime] = [await check(), JSON.parse(localStorage.getItem(memory) ?? "{}")];
  if (first && Object.keys(first.unmatched).some((input) => lastTime[input])) {
    await assign(first.unmatched, (input) => first.headers.find((header) => header === lastTime[input]));
  }
  const hasFiles = Object.values(tool.inputs).some(({ type }) => type === "file");
  return h(
    "div",
    { class: "slot", onchange: inTurn(check, 0) },
    verdict,
    hasFiles &&
      card(
        "Attachments",
        fieldsOf({}).file("files", "The files that the sheet names", { multiple: true, onchange: attach }),
      ),
    columns,
    rows,
    card(
      "",
      more(
        "Options",
        across(
          field.text("worksheet", "Worksheet", { hint: "If the file has several." }),
          field.number("parallel", "Rows at once", { placeholder: "1, or 16 on a pool" }),
        ),
        field.check(
          "again",
          "File rows again that were filed with other values",
          "The site will then have both.",
        ),
      ),
    ),
  );
}

/** @param {Visit} visit */
export async function toolSheetPage(visit) {
  /** @type {Tool} */
  const latest = await get(tools.api(named(visit)));
  const publisher = button("Publish the draft", () => publish(latest, latest.version), { look: "primary" });
  if (!latest.published_version) {
    return [
      toolFrame(visit.me, latest),
      card(
        "",
        empty(
          "sheet",
          "Publish it first",
          "A sheet runs with the published version, and this tool is still a draft.",
          publisher,
        ),
      ),
    ];
  }
  // A sheet is matched to the inputs of the version that will run.
  const { tool: published } = hasDraft(latest) ? await publishedVersion(latest) : { tool: latest };
  const tool = { ...latest, inputs: published.inputs };
  const sheet = h("div", "slot");
  return [
    toolFrame(
      visit.me,
      latest,
      button("Run one row", () => runOneRow(tool, false), { icon: "play" }),
    ),
    hasDraft(latest) &&
      notice(
        "warn",
        "",
        `Runs use version ${latest.published_version}. Your newer changes are still a draft.`,
        publisher,
      ),
    sheetDrop(async (file) => fill(sheet, await examine(visit, tool, file.name, await upload(file)))),
    sheet,
  ];
}

/** @param {Tool} tool @returns {Promise<{tool: Tool}>} */
const publishedVersion = async (tool) =>
  (await all(`${tools.api(tool)}/versions`)).find(({ number }) => number === tool.published_version);
