// The editor of a tool's inputs or outputs.

import { h } from "../lib/dom.js";
import { plainName } from "../lib/words.js";
import { across, fieldsOf } from "./fields.js";
import { button, iconButton } from "./ui.js";

const TYPES = { text: "Text", number: "Number", date: "Date", boolean: "Yes or no", file: "File" };
export const DATE_ORDERS = { "": "Work it out", dmy: "Day first", mdy: "Month first" };

/** @typedef {ReturnType<typeof fieldsOf>} Fields */

const KINDS = {
  inputs: {
    noun: "input",
    types: TYPES,
    /** @param {Fields} field */
    details: (field) => [
      field.check("sensitive", "Sensitive", "Kept out of the record, the screenshots and messages."),
      across(
        field.text("column", "Column in the sheet", { placeholder: "The same name" }),
        field.choice("date_order", "Dates", DATE_ORDERS),
        field.choice("decimal_mark", "Decimal mark", { "": "Work it out", point: "Point", comma: "Comma" }),
      ),
      field.pairs("values", "Translations", {
        placeholder: "DE: Germany",
        hint: "What the sheet says, then what the site calls it.",
      }),
    ],
  },
  outputs: {
    noun: "output",
    types: { ...TYPES, list: "List", table: "Table" },
    /** @param {Fields} field */
    details: (field) => field.pairs("columns", "A table's columns", { placeholder: "amount: number" }),
  },
};

/** @param {Tool} tool @param {"inputs" | "outputs"} part */
export function declarations(tool, part) {
  const { noun, types, details } = KINDS[part];
  /** @type {Set<Input & {name: string}>} */
  const entries = new Set();
  const store = () => {
    tool[part] = Object.fromEntries(
      [...entries].filter(({ name }) => name).map(({ name, ...rest }) => [name, rest]),
    );
  };
  const rows = h("div", { class: "declarations", oninput: store });
  const changed = () => rows.dispatchEvent(new Event("input", { bubbles: true }));

  /** @param {string} name @param {Input} [declared] */
  function draw(name, declared = { type: "text", required: true }) {
    const entry = { name, ...declared };
    const field = fieldsOf(entry);
    const rest = h(
      "div",
      { class: "stack rest", hidden: true },
      field.text("description", "Description"),
      details(field),
    );
    /** @type {HTMLElement} */
    const opener = iconButton(`More about this ${noun}`, "sliders", () => {
      opener.ariaExpanded = `${!rest.toggleAttribute("hidden")}`;
    });
    opener.ariaExpanded = "false";
    function remove() {
      entries.delete(entry);
      row.remove();
      changed();
      adder.focus();
    }
    /** @type {HTMLElement} */
    const row = h(
      "div",
      "declaration",
      field.text("name", `Name of the ${noun}`, { spellcheck: "false", class: "mono" }),
      field.choice("type", "Type", types),
      field.check("required", "Required"),
      opener,
      iconButton(`Remove this ${noun}`, "close", remove),
      rest,
    );
    entries.add(entry);
    return rows.appendChild(row);
  }

  const adder = button(`Add an ${noun}`, () => draw("").querySelector("input")?.focus(), { icon: "plus" });
  for (const [name, declared] of Object.entries(tool[part])) draw(name, declared);
  /** @param {string} name */
  const lacks = (name) => ![...entries].some((entry) => plainName(entry.name ?? "") === plainName(name));
  return {
    rows,
    adder,
    lacks,
    /** @param {string[]} names @param {Input[]} [declared] One for each name. */
    add(names, declared) {
      for (const [at, name] of names.entries()) if (lacks(name)) draw(name, declared?.[at]);
      changed();
    },
  };
}
