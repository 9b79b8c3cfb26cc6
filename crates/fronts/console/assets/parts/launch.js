// Starts a run or a batch.

import { batches, post, Refusal, runs, upload } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { label } from "../lib/words.js";
import { across, fieldsOf } from "./fields.js";
import { dialog } from "./forms.js";

/** By tool, for her next test. Nothing of a row is kept once the tab closes. @type {Map<string, Model>} */
const lastTried = new Map();

/** Fills in her next test. @param {Tool} tool @param {{name: string, example: string}[]} row */
export const suggestRow = (tool, row) =>
  lastTried.set(
    tool.id,
    Object.fromEntries(
      row.filter(({ example }) => example).map(({ name, example }) => [name, { value: example }]),
    ),
  );

/** Opens its page, after asking if the tool would lose sight of rows that it filed. @param {typeof runs} kind @param {Tool} tool @param {Model} order */
async function launch(kind, tool, order) {
  try {
    go(kind.page(await post(kind.all(tool), { tool_id: tool.id, ...order })));
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "HISTORY_CHANGED") throw error;
    const choice = { history: "keep" };
    const ways = { keep: "Still count as filed", fresh: "Are forgotten, and may be filed again" };
    dialog(
      "This tool has filed rows before",
      [
        h("p", "", error.message.split(" Set `history`")[0]),
        fieldsOf(choice).choice("history", "Those rows", ways),
      ],
      { submit: "Go on", work: () => launch(kind, tool, { ...order, ...choice }) },
    );
  }
}

/** @param {Tool} tool @param {Model} order */
export const launchBatch = (tool, order) => launch(batches, tool, order);

/** Asks for one row's values, and runs it. @param {Tool} tool @param {boolean} test */
export function runOneRow(tool, test) {
  const inputs = Object.entries(tool.inputs);
  const cells = lastTried.get(tool.id) ?? {};
  lastTried.set(tool.id, cells);
  // An input's name may have a dot, so each has a model of its own.
  const fields = inputs.map(([name, { type, required, description, sensitive }]) => {
    if (sensitive || type === "file" || !Object.hasOwn(cells, name))
      cells[name] = { value: type === "boolean" ? "no" : null };
    const [field, title] = [fieldsOf(cells[name]), label(name) + (required ? "" : " (optional)")];
    const options = { required, hint: description };
    if (type === "boolean") return field.choice("value", title, ["no", "yes"], options);
    if (type === "file") return field.file("value", title, options);
    return field.text("value", title, {
      ...options,
      type: sensitive ? "password" : type === "date" ? "date" : "text",
    });
  });
  const manner = { real: !test };
  const real = fieldsOf(manner).check(
    "real",
    "Submit for real",
    "Otherwise it rehearses: it does every step, and holds back what it would send.",
  );
  async function work() {
    const given = inputs.map(async ([name]) => {
      const { value } = cells[name];
      return [name, value instanceof File ? await upload(value) : value];
    });
    await launch(runs, tool, {
      inputs: Object.fromEntries(await Promise.all(given)),
      test,
      rehearse: !manner.real,
    });
  }
  dialog(test ? "Test with one row" : "Run one row", [fields.length > 0 && across(fields), real], {
    submit: test ? "Start the test" : "Run",
    work,
  });
}
