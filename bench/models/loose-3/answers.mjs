// A third set of goals with no list of clicks. The answers are model-labelled. One with only a key leaves its record alone.

import { table } from "../../sites/table.mjs";
import { giving } from "../loose/answers.mjs";
import { telling } from "../loose-2/answers.mjs";

const PARTS = table(
  "part",
  "code name quantity received_on contact_email notes",
  ["CL-4", "Hose clamp", 30, "2026-04-20", "clamps@example.com", "Sold in pairs."],
  ["CL-40", "Hose clamp pliers", 14, "2026-03-02", "pliers@example.com"],
  ["HS-9", "Coolant hose", 9, "2025-12-11", "hoses@example.com"],
  ["RG-7", "Pressure gauge", 3, "2026-06-18", "gauges@example.com"],
).map((part) => ({ ...part, unit_price: 4.6, condition: "New", supplier: "Acme" }));

const CUSTOMERS = table(
  "customer",
  "email name city credit_limit",
  ["weissmann@example.com", "Karl Weissmann", "Linz", 2200],
  ["elif@example.com", "Elif Kaya", "Izmir", 900],
  ["weiss@example.com", "Karl Weiss", "Graz", 1400],
  ["hana@example.com", "Hana Sato", "Kobe", 650],
  ["owen@example.com", "Owen Price", "Swansea", 3100],
);

const ISSUES = table(
  "issue",
  "title priority assigned_to notes",
  ["Backup generator is due a service", "wish", "admin", ["Nobody has looked at this yet."]],
  ["Franking machine prints no postage", "bug", "dana", ["Nothing to be done until the maker sends a part."]],
  [
    "Overnight backup stops halfway",
    "critical",
    "clerk",
    ["The vendor has answered at last, and I am now rewriting the job as they advised."],
  ],
  ["Loading bay shutter sticks", "urgent", "admin", ["The landlord must approve the repair first."]],
);

/**
 * @param {string} title
 * @param {string[]} items
 */
function toDo(title, ...items) {
  return `====== ${title} ======\n\nTo do:\n\n${items.map((item) => `  * ${item}`).join("\n")}\n\nAsk Greta if in doubt.`;
}

/** @type {(chair: string, room: string) => string} */
const review = (chair, room) =>
  `Chair: ${chair}\n\nPlace: ${room}\n\n  - What happened\n  - Why\n  - What we will change`;
/** @type {typeof review} */
const budget = (chair, room) => `Chair: ${chair}\n\nPlace: ${room}\n\n  - Needs\n  - Quotes\n  - Decision`;

const PASSWORD = "copper-meadow-58";

/** @type {Record<string, import("../jobs.mjs").Answers>} */
export const ANSWERS = {
  "django-recalls": {
    seed: PARTS,
    rows: giving(
      table(
        "part",
        "code in_stock notes",
        ["CL-4", false, "Sold in pairs.\nRecalled: the screw may shear."],
        ["RG-7"],
        ["HS-9", false, "Recalled: may split when hot."],
      ),
      "contact",
      "contact_email",
    ),
  },
  "django-requests": {
    seed: PARTS,
    rows: telling(
      table("part", "code quantity in_stock", ["CL-4", 18], ["RG-7", 0, false], ["HS-9", 0, false]),
      "handed_out",
      [12, 3, 9],
    ),
  },
  "django-signatures": {
    seed: table("user", "username", ["nights"], ["stores"], ["stores2"]).map((user) => ({
      ...user,
      password1: PASSWORD,
      password2: PASSWORD,
    })),
    rows: table(
      "user",
      "username first_name last_name email",
      ["stores2", "Amara", "Osei", "amara.osei@example.com"],
      ["nights", "Piet", "Jansen", "pj@example.org"],
      ["stores", "Lucia", "Ferraro", "lferraro@example.com"],
    ).map((entry) => ({ entry })),
  },
  "adminer-referrals": {
    seed: CUSTOMERS,
    rows: giving(
      table(
        "customer",
        "email name city credit_limit",
        ["nadia@example.com", "Nadia Roth", "Graz", 700],
        ["tom@example.org", "Tom Ashby", "Bristol", 450],
        ["carys@example.com", "Carys Bevan", "Swansea", 1550],
      ),
      "limit_given",
      "credit_limit",
    ),
  },
  "adminer-arrears": {
    seed: CUSTOMERS,
    rows: telling(
      table(
        "customer",
        "email credit_limit",
        ["weissmann@example.com", 0],
        ["elif@example.com"],
        ["hana@example.com", 0],
      ),
      "former_limit",
      [2200, 900, 650],
    ),
  },
  "adminer-offers": {
    rows: giving(
      table("product", "name price", ["Bolt M30", 26.25], ["Bolt M58", 50.75], ["Bolt M6", 5.5]),
      "offer_price",
      "price",
    ),
  },
  "dokuwiki-chores": {
    seed: table(
      "page",
      "page text",
      ["relocation", toDo("Relocation", "Label the desks", "Book the removal firm", "Pay the removal firm")],
      ["audit", toDo("Audit", "Check the fire extinguishers", "File the receipts", "Count the petty cash")],
      ["party", toDo("Party", "Invite everyone", "Order the cake")],
    ),
    rows: telling(
      table(
        "page",
        "page text",
        ["relocation", toDo("Relocation", "Label the desks", "Pay the removal firm")],
        ["audit"],
        ["party", toDo("Party", "Order the cake")],
      ),
      "items_left",
      [2, 3, 1],
    ),
  },
  "dokuwiki-minutes": {
    seed: table(
      "page",
      "page text",
      [
        "start",
        "Templates for meetings: use [[review]] after something went wrong, [[budget]] to plan what to buy, and [[interview]] for hiring.",
      ],
      ["review", review("WHO", "WHERE")],
      ["budget", budget("WHO", "WHERE")],
      ["interview", "Chair: WHO\n\nPlace: WHERE\n\n  - Experience\n  - Questions"],
    ),
    rows: table(
      "page",
      "page text",
      ["may12", review("Greta Holm", "Room 4")],
      ["may14", budget("Idris Bello", "Online")],
      ["may19", review("Wen Zhao", "Canteen")],
    ).map((entry) => ({ entry })),
  },
  "roundup-waiting": {
    seed: ISSUES,
    rows: giving(
      table(
        "issue",
        "title status",
        ["Franking machine prints no postage", "deferred"],
        ["Overnight backup stops halfway", "in-progress"],
        ["Loading bay shutter sticks", "deferred"],
      ),
      "assignee",
      "assigned_to",
    ),
  },
  "roundup-follow-ups": {
    seed: ISSUES,
    rows: giving(
      table(
        "issue",
        "title priority assigned_to",
        ["Test a restore from tape", "critical", "clerk"],
        ["Fit a bump rail", "urgent", "dana"],
        ["Buy stamps for the meantime", "bug", "dana"],
      ),
      "issue_number",
      "id",
    ),
  },
};
