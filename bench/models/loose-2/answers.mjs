// More goals with no list of clicks. The answers are model-labelled. One with only a key leaves its record alone.

import { table } from "../../sites/table.mjs";
import { giving } from "../loose/answers.mjs";

/** @typedef {import("../jobs.mjs").Entry} Entry */

/**
 * For an output that the row's record does not hold afterwards.
 * @param {Entry[]} entries
 * @param {string} output
 * @param {unknown[]} values One for each entry.
 */
export function telling(entries, output, values) {
  return entries.map((entry, index) => ({ entry, outputs: { [output]: () => values[index] } }));
}

const PARTS = table(
  "part",
  "code name unit_price supplier contact_email condition notes",
  ["BR-6", "Roller bearing", 9.4, "Acme", "rollers@example.com", "New"],
  ["BR-60", "Ball bearing", 6.75, "Acme Fasteners", "bearings@example.com", "New", "Keep dry."],
  ["GK-2", "Flange gasket", 0.8, "O'Hara Tools", "gaskets@example.com", "Like new"],
  ["TB-1", "Timing belt cover", 11.3, "Acme Fasteners", "covers@example.com", "New"],
  ["TB-11", "Timing belt", 19.5, "Müller & Söhne", "riemen@example.com", "Refurbished"],
).map((part) => ({ ...part, quantity: 12, received_on: "2026-03-05" }));

const CUSTOMERS = table(
  "customer",
  "email name city credit_limit",
  ["jo@example.com", "Jo Whitaker", "Leeds", 1100],
  ["rui@example.com", "Rui Campos", "Porto", 400],
  ["jo@example.org", "Joanna Pryce", "Leeds", 900],
  ["tove@example.com", "Tove Haugen", "Bergen", 3000],
  ["bia@example.com", "Bia Rocha", "Porto Alegre", 150],
  ["ines@example.com", "Inês Faria", "Porto", 650],
  ["dev@example.com", "Dev Malhotra", "Leeds", 2500],
  ["nils@example.com", "Nils Dahl", "Bergen", 2750],
);

/**
 * A department's page.
 * @param {string} title
 * @param {Record<string, number>} extensions
 */
function phoneList(title, extensions) {
  const lines = Object.entries(extensions).map(([person, number]) => `  * ${person}, extension ${number}`);
  return `====== ${title} ======\n\n${lines.join("\n")}\n\nOut of hours, ring reception on 100.`;
}

const accounts = (/** @type {number} */ lena) =>
  phoneList("Accounts", { "Lena Fisk": 210, "Lena Fischer": lena, "Hugo Brandt": 219 });
const dispatch = (/** @type {number} */ priya) =>
  phoneList("Dispatch", { "Priya Nair": priya, "Sam Oakes": 334 });
// Two people share a phone, and only one of them moves.
const workshop = (/** @type {number} */ sam) => phoneList("Workshop", { "Ada Quinn": 402, "Sam Okoro": sam });

const BACK_DOOR = "Badge reader at the rear entrance rejects valid cards";
const RADIATORS = "Boardroom radiators stay cold";

/** @type {Record<string, import("../jobs.mjs").Answers>} */
export const ANSWERS = {
  "django-successors": {
    seed: PARTS,
    rows: telling(
      table(
        "part",
        "code name quantity received_on unit_price supplier contact_email",
        ["BR-61", "Ball bearing", 24, "2026-09-14", 7.15, "Acme Fasteners", "bearings@example.com"],
        ["GK-3", "Flange gasket", 150, "2026-09-15", 0.95, "O'Hara Tools", "gaskets@example.com"],
        ["TB-12", "Timing belt", 8, "2026-10-02", 21, "Müller & Söhne", "riemen@example.com"],
      ).map((part) => ({ ...part, condition: "New" })),
      "old_price",
      [6.75, 0.8, 19.5],
    ),
  },
  "django-suppliers": {
    rows: giving(
      table("supplier", "name", ["Nordvik Bearings"], ["Müller & Söhne"], ["Okada Tools"]),
      "listed_as",
      "name",
    ),
  },
  "django-sourcing": {
    seed: PARTS,
    rows: telling(
      table(
        "part",
        "code supplier contact_email unit_price",
        ["TB-11", "Acme", "belts@example.com", 17.8],
        ["BR-60", "O'Hara Tools", "niamh@example.com"],
        ["GK-2", "Acme Fasteners", "seals@example.com", 0.72],
      ),
      "former_supplier",
      ["Müller & Söhne", "Acme Fasteners", "O'Hara Tools"],
    ),
  },
  "adminer-moves": {
    seed: CUSTOMERS,
    rows: giving(
      table(
        "customer",
        "email city",
        ["jo@example.org", "Cardiff"],
        ["rui@example.com"],
        ["tove@example.com", "Trondheim"],
      ),
      "customer_name",
      "name",
    ),
  },
  "adminer-packs": {
    rows: giving(
      table(
        "product",
        "name price",
        ["Workshop pack M4", 39.5],
        ["Builder pack M55", 221],
        ["Trade pack M16", 90.25],
      ),
      "pack_price",
      "price",
    ),
  },
  "adminer-goodwill": {
    seed: CUSTOMERS,
    rows: giving(
      table(
        "customer",
        "email credit_limit",
        ["jo@example.org", 1100],
        ["rui@example.com", 475],
        ["nils@example.com", 3250],
      ),
      "customer_name",
      "name",
    ),
  },
  "dokuwiki-phones": {
    seed: table(
      "page",
      "page text",
      ["start", "Our departments are [[accounts]], [[dispatch]] and the [[workshop]]."],
      ["accounts", accounts(214)],
      ["dispatch", dispatch(331)],
      ["workshop", workshop(402)],
    ),
    rows: telling(
      table(
        "page",
        "page text",
        ["accounts", accounts(268)],
        ["workshop", workshop(415)],
        ["dispatch", dispatch(377)],
      ),
      "old_extension",
      [214, 402, 331],
    ),
  },
  "dokuwiki-starters": {
    seed: table(
      "user",
      "login name email groups",
      ["badler", "Ben Adler", "badler@example.com", "admin,support,user"],
      ["kowalska", "Marta Kowalska", "kowalska@example.com", "legal,user"],
      ["mkowal", "Marta Kowal", "mkowal@example.com", "buying,quality,user"],
    ),
    rows: giving(
      table(
        "user",
        "login name email groups",
        ["ydemir", "Yusuf Demir", "ydemir@example.com", "buying,quality,user"],
        ["chloe", "Chloe Martin", "chloe@example.com", "support,user"],
        ["tn7", "Tomas Novak", "tn7@example.com", "legal,user"],
      ),
      "login",
      "login",
    ),
  },
  "roundup-chasers": {
    seed: table(
      "issue",
      "title priority assigned_to",
      ["Forklift horn is too quiet", "bug", "clerk"],
      ["Payroll run fails at the bank transfer", "critical", "clerk"],
      ["Lighting for the staff parking area", "wish", "admin"],
      ["Elevator halts between floors", "bug", "dana"],
      ["Repaint the parking bays", "feature", "dana"],
    ),
    rows: giving(
      table(
        "issue",
        "title priority",
        ["Elevator halts between floors", "urgent"],
        ["Payroll run fails at the bank transfer"],
        ["Lighting for the staff parking area", "feature"],
      ),
      "assignee",
      "assigned_to",
    ),
  },
  "roundup-repeats": {
    // Roundup would move an unread issue on to "chatting" at its next note.
    seed: table(
      "issue",
      "title priority notes",
      ["Badge reader at the front entrance beeps all day", "bug", ["Engineer called."]],
      [RADIATORS, "bug", ["The valve may be stuck."]],
      [BACK_DOOR, "urgent", ["Began after the power cut."]],
      ["Canteen projector has lost its remote", "wish", ["Not in the cupboard."]],
    ).map((issue) => ({ ...issue, status: "in-progress" })),
    rows: giving(
      table(
        "issue",
        "title notes priority",
        [
          BACK_DOOR,
          ["Began after the power cut.", "My pass would not let me in round the back this morning."],
          "urgent",
        ],
        ["Green projector picture", ["The projector in the boardroom shows everything in green."], "bug"],
        [
          RADIATORS,
          ["The valve may be stuck.", "We are sitting in our coats in the boardroom again."],
          "bug",
        ],
      ),
      "issue_number",
      "id",
    ),
  },
};
