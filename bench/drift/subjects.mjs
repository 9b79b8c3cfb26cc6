// The two sites that are redesigned: where their parts are, and the rows that are filed.

import { table } from "../sites/table.mjs";

/**
 * @typedef {import("../sites/site.mjs").Entry} Entry
 *
 * @typedef {object} Subject
 * @property {"portal" | "django"} name
 * @property {string} formPath
 * @property {string} form A selector, as are the next two.
 * @property {string} row One field with its label.
 * @property {string} content
 * @property {(label: string, name: string, required: boolean) => string} field A text box in the site's style.
 * @property {Entry[]} rows The first is filed before the redesign.
 * @property {import("../judge.mjs").Answer["outputs"]} outputs
 */

/** @type {Subject} */
const portal = {
  name: "portal",
  formPath: "/warranty/new",
  form: "form[action='/warranty/new']",
  row: "form > .field, form > .wide:has(.field)",
  content: "main",
  field: (label, name, required) =>
    `<div class="field"><label for="${name}">${label}</label>
     <input id="${name}" name="${name}" type="text" ${required ? "required" : ""}></div>`,
  rows: table(
    "claim",
    "serial_number product purchase_date amount customer_name customer_email resolution urgent notes",
    [
      "41002817",
      "Aria kettle",
      "2026-03-14",
      "59.90",
      "Niamh Byrne",
      "niamh@example.com",
      "Repair",
      true,
      "Leaks.",
    ],
    [
      "52773104",
      "Brio Pro espresso machine",
      "2026-04-03",
      "1150.00",
      "Jürgen Weiß",
      "jw@example.org",
      "Refund",
      false,
      "",
    ],
    [
      "63019455",
      "Corsa blender",
      "2025-11-28",
      "84.50",
      "Aoife O'Neill",
      "aoife@example.net",
      "Replacement",
      true,
      "Jug cracked.",
    ],
  ),
  outputs: { claim_number: (claim) => claim.id },
};

/** @type {Subject} */
const django = {
  name: "django",
  formPath: "/admin/stock/part/add/",
  form: "#part_form",
  row: ".form-row",
  content: "#content",
  field: (label, name, required) =>
    `<div class="form-row"><div><div class="flex-container">
     <label class="${required ? "required" : ""}" for="id_${name}">${label}:</label>
     <input id="id_${name}" name="${name}" type="text" class="vTextField" ${required ? "required" : ""}>
     </div></div></div>`,
  rows: table(
    "part",
    "code name quantity unit_price received_on in_stock condition supplier contact_email notes",
    [
      "HX-210",
      "Hex bolt",
      40,
      0.35,
      "2026-03-14",
      false,
      "New",
      "Acme Fasteners",
      "sales@example.com",
      "Two boxes.",
    ],
    ["BR-77", "Ball bearing", 12, 8, "2026-04-03", true, "Like new", "Acme", "desk@example.org", ""],
    [
      "PM-5",
      "Pump motor",
      3,
      149.5,
      "2025-11-28",
      false,
      "Refurbished",
      "Müller & Söhne",
      "lager@example.net",
      "Rewound.",
    ],
  ),
  outputs: {},
};

export const SUBJECTS = [portal, django];

/**
 * @param {Subject} subject
 * @param {Entry[]} rows
 */
export function answersFor({ outputs }, rows) {
  return rows.map((entry) => ({ entry, outputs }));
}

/**
 * No value has a comma or a quotation mark.
 * @param {Entry[]} rows
 */
export function sheetOf(rows) {
  const columns = Object.keys(rows[0]).filter((name) => name !== "kind");
  return [columns, ...rows.map((row) => columns.map((name) => row[name]))]
    .map((cells) => `${cells}\n`)
    .join("");
}
