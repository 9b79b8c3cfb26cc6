// Goals with no list of clicks. The answers are model-labelled. One with only a key leaves its record alone.

import { table } from "../../sites/table.mjs";

/** @typedef {import("../jobs.mjs").Entry} Entry */

/**
 * @param {Entry[]} entries
 * @param {string} output
 * @param {string} field The record's field that the output gives.
 */
export function giving(entries, output, field) {
  return entries.map((entry) => ({
    entry,
    outputs: { [output]: (/** @type {Entry} */ record) => record[field] },
  }));
}

/** @param {Entry[]} entries */
const plain = (entries) => entries.map((entry) => ({ entry }));

const PARTS = table(
  "part",
  "code name quantity in_stock supplier",
  ["HX-21", "Short hex bolt", 7, true, "Acme"],
  ["HX-210", "Hex bolt", 40, true, "Acme Fasteners"],
  ["PM-5", "Pump motor", 0, false, "Müller & Söhne"],
  ["SP-8", "Spring", 0, true, "O'Hara Tools"],
  ["WS-4", "Washer", 0, true, "Acme"],
).map((part) => ({
  ...part,
  unit_price: 2.5,
  received_on: "2026-02-10",
  condition: "New",
  contact_email: "desk@example.com",
}));

const CUSTOMERS = table(
  "customer",
  "email name city credit_limit",
  ["pat@example.com", "Pat Murphy", "Cork", 500],
  ["sara@example.com", "Sara Lind", "Malmö", 2000],
  ["pat.murphy@example.org", "Pat Murphy", "Galway", 1200],
);

/** @type {Record<string, import("../jobs.mjs").Answers>} */
export const ANSWERS = {
  "django-deliveries": {
    seed: PARTS,
    rows: giving(
      table("part", "code in_stock quantity", ["HX-210", true, 65], ["PM-5", true, 4], ["HX-21", true, 107]),
      "new_quantity",
      "quantity",
    ),
  },
  "django-new-parts": {
    rows: plain(
      table(
        "part",
        "code name quantity unit_price received_on condition supplier contact_email notes",
        ["VL-3", "Check valve", 10, 12.4, "2026-07-01", "New", "Acme", "desk@example.com"],
        [
          "DR-9",
          "Drill chuck",
          2,
          31,
          "2026-07-02",
          "Refurbished",
          "O'Hara Tools",
          "orders@example.com",
          "Key is missing.",
        ],
        ["FN-2", "Cooling fan", 6, 9.95, "2026-07-03", "Like new", "Müller & Söhne", "lager@example.com"],
      ),
    ),
  },
  "django-run-out": {
    seed: PARTS,
    rows: giving(
      table("part", "code in_stock", ["SP-8", false], ["HX-210"], ["WS-4", false]),
      "supplier",
      "supplier",
    ),
  },
  "adminer-sign-ups": {
    seed: CUSTOMERS,
    rows: giving(
      table(
        "customer",
        "email name credit_limit city",
        ["ivo@example.com", "Ivo Petrov", 800, "Varna"],
        ["pat.murphy@example.org"],
        ["mei@example.com", "Mei Tan", 1500],
      ),
      "customer_id",
      "id",
    ),
  },
  "adminer-prices": {
    rows: [
      { entry: { kind: "product", name: "Bolt M5", price: 5.9 }, outputs: { old_price: () => 5.25 } },
      { entry: { kind: "product", name: "Bolt M12" }, outputs: { old_price: () => 12.25 } },
      { entry: { kind: "product", name: "Bolt M57", price: 60.5 }, outputs: { old_price: () => 57.25 } },
    ],
  },
  "adminer-credit": {
    seed: CUSTOMERS,
    rows: giving(
      table(
        "customer",
        "email credit_limit",
        ["pat.murphy@example.org", 1800],
        ["sara@example.com", 5000],
        ["pat@example.com", 950],
      ),
      "email",
      "email",
    ),
  },
  "dokuwiki-notices": {
    seed: table(
      "page",
      "page text",
      ["hours", "We open at nine."],
      ["parking", "Staff park at the back.\n\nAsk for a permit."],
    ),
    rows: plain(
      table(
        "page",
        "page text",
        ["hours", "We open at nine.\n\nWe close at noon on 24 December."],
        ["recycling", "Batteries go in the red bin."],
        ["parking", "Staff park at the back.\n\nAsk for a permit.\n\nThe lower deck is shut in May."],
      ),
    ),
  },
  "dokuwiki-teams": {
    seed: table(
      "user",
      "login name email groups",
      ["ab1", "Anna Bergman", "bergman@example.com", "finance,user"],
      ["ab2", "Anna Berg", "berg@example.com", "sales,user"],
      ["ohd", "Omar Haddad", "omar@example.com", "stores,user"],
    ),
    rows: giving(
      table("user", "login groups", ["ab2", "sales,stores,user"], ["ohd"], ["ab1", "finance,sales,user"]),
      "login",
      "login",
    ),
  },
  "roundup-triage": {
    rows: giving(
      table(
        "issue",
        "title priority notes assigned_to",
        [
          "Office network",
          "critical",
          ["Nobody can reach anything and the whole floor has stopped work."],
          "dana",
        ],
        ["Kitchen", "wish", ["A second kettle would be nice some day."]],
        ["Label printer", "bug", ["It smudges one label in ten so we print those again."], "clerk"],
      ),
      "issue_number",
      "id",
    ),
  },
  "roundup-close": {
    seed: table(
      "issue",
      "title priority assigned_to",
      ["Printer in the basement is out of toner", "bug"],
      ["Wireless network crawls after lunch", "urgent"],
      ["Kitchen tap leaks", "bug", "dana"],
      ["Paper jams in the top floor printer", "bug", "clerk"],
    ),
    rows: giving(
      table(
        "issue",
        "title status notes",
        ["Paper jams in the top floor printer", "resolved", ["New rollers fitted."]],
        ["Kitchen tap leaks"],
        ["Wireless network crawls after lunch", "resolved", ["Access point moved."]],
      ),
      "issue_number",
      "id",
    ),
  },
};
