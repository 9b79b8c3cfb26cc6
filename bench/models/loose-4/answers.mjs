// A fourth set of goals with no list of clicks. The answers are model-labelled. One with only a key leaves its record alone.

import { table } from "../../sites/table.mjs";
import { giving } from "../loose/answers.mjs";
import { telling } from "../loose-2/answers.mjs";

const PARTS = table(
  "part",
  "code name quantity unit_price notes",
  ["AC-5", "Linear actuator", 2, 74],
  ["CG-1", "Chain guard", 5, 62.5],
  ["CT-2", "Cable tie", 410, 0.05, "Kept in aisle 6. Boxed in hundreds."],
  ["DC-8", "Drive chain", 8, 108],
  ["GB-7", "Gearbox", 1, 140],
  ["RV-3", "Short rivet", 96, 0.1, "50 to a box."],
  ["RV-30", "Long rivet", 120, 0.2, "Order 10 boxes at a time. A box holds 24."],
  ["SV-1", "Solenoid valve", 6, 30],
).map((part) => ({
  ...part,
  received_on: "2026-05-12",
  condition: "New",
  supplier: "Acme Fasteners",
  contact_email: "sales@example.com",
}));

const CUSTOMERS = table(
  "customer",
  "email name city credit_limit",
  ["joanna.b@example.com", "Joanna Brandt", "Bremen", 150],
  ["costa@example.com", "Ana Maria Costa", "Porto", 1100],
  ["anna.b@example.com", "Anna Brandt", "Uppsala", 400],
  ["yusuf@example.com", "Yusuf Demir", "Bursa", 600],
);

const ISSUES = table(
  "issue",
  "title priority status assigned_to",
  ["Roof leaks over the packing bench", "urgent", "unread"],
  ["Laptop bags are wearing out", "wish", "unread"],
  ["Sales laptop is dead when switched on", "bug", "in-progress", "dana"],
  ["Duplicate payment to the carrier", "bug", "unread"],
  ["Badge reader rejects valid cards", "bug", "resolved", "clerk"],
  ["Front door squeaks", "wish", "resolved", "dana"],
  ["No heating in the boardroom", "bug", "deferred", "dana"],
  ["Calls drop after a few minutes", "bug", "resolved", "admin"],
);

/** @type {(title: string, day: string, places: number) => (...names: string[]) => string} */
const course =
  (title, day, places) =>
  (...names) =>
    `====== ${title} ======\n\nHeld on ${day}, with ${places} places.\n\n${names.map((name) => `  - ${name}`).join("\n")}\n\nPlease arrive early.`;
const firstAid = course("First aid", "Tuesday", 4);
const spreadsheets = course("Spreadsheets", "Friday", 2);

/** @type {Record<string, import("../jobs.mjs").Answers>} */
export const ANSWERS = {
  "django-stocktake": {
    seed: PARTS,
    rows: giving(
      table("part", "code quantity", ["RV-30", 103], ["CT-2", 300], ["RV-3", 115]),
      "counted",
      "quantity",
    ),
  },
  "django-inspections": {
    seed: PARTS,
    rows: giving(
      table(
        "part",
        "code condition unit_price",
        ["GB-7", "Refurbished", 95],
        ["SV-1"],
        ["AC-5", "Refurbished", 48.75],
      ),
      "part_name",
      "name",
    ),
  },
  "django-invoices": {
    seed: PARTS,
    rows: giving(
      table("part", "code unit_price", ["DC-8", 13.5], ["SV-1"], ["CG-1", 12.5]),
      "price_each",
      "unit_price",
    ),
  },
  "adminer-in-betweens": {
    rows: giving(
      table("product", "name price", ["Bolt M3.5", 3.75], ["Bolt M22.5", 21.9], ["Bolt M54.5", 54.75]),
      "product_id",
      "id",
    ),
  },
  "adminer-surnames": {
    seed: CUSTOMERS,
    rows: giving(
      table(
        "customer",
        "email name",
        ["costa@example.com", "Ana Maria Oliveira"],
        ["joanna.b@example.com", "Joanna O'Neill"],
        ["anna.b@example.com", "Anna Lindqvist"],
      ),
      "city",
      "city",
    ),
  },
  "adminer-big-orders": {
    seed: CUSTOMERS,
    rows: telling(
      table(
        "customer",
        "email credit_limit",
        ["yusuf@example.com", 810],
        ["anna.b@example.com"],
        ["costa@example.com", 1125],
      ),
      "order_value",
      [810, 225, 1125],
    ),
  },
  "dokuwiki-courses": {
    seed: table(
      "page",
      "page text",
      [
        "start",
        "Courses this month: [[firesafety|Fire safety]], [[firstaid|First aid]], [[forklifts|Forklifts]] and [[spreadsheets|Spreadsheets]].",
      ],
      ["firesafety", course("Fire safety", "Monday", 6)("Rui Matos")],
      ["firstaid", firstAid("Eva Novak", "Sam Okoro")],
      ["forklifts", course("Forklifts", "Thursday", 3)("Rui Matos", "Kim Larsen", "Eva Novak")],
      ["spreadsheets", spreadsheets("Kim Larsen")],
    ),
    rows: telling(
      table(
        "page",
        "page text",
        ["firstaid", firstAid("Eva Novak", "Sam Okoro", "Noor Aziz")],
        ["forklifts"],
        ["spreadsheets", spreadsheets("Kim Larsen", "Ines Duarte")],
      ),
      "day",
      ["Tuesday", "Thursday", "Friday"],
    ),
  },
  "dokuwiki-roll-offs": {
    seed: [
      ...table("page", "page text", [
        "projects",
        "^ Project ^ Group ^\n| Moving the warehouse | heron |\n| Rebuilding our website | otter |\n| Changing payroll provider | badger |",
      ]),
      ...table(
        "user",
        "login name email groups",
        ["lm1", "Leo Martinez", "martinez@example.com", "badger,otter,user"],
        ["lm2", "Leo Martin", "leo@example.org", "heron,otter,user"],
        ["pnair", "Priya Nair", "priya@example.com", "badger,user"],
      ),
    ],
    rows: giving(
      table("user", "login groups", ["lm2", "heron,user"], ["pnair"], ["lm1", "otter,user"]),
      "email",
      "email",
    ),
  },
  "roundup-owners": {
    seed: ISSUES,
    rows: giving(
      table(
        "issue",
        "title assigned_to",
        ["Roof leaks over the packing bench", "dana"],
        ["Sales laptop is dead when switched on"],
        ["Duplicate payment to the carrier", "admin"],
      ),
      "owner",
      "assigned_to",
    ),
  },
  "roundup-relapses": {
    seed: ISSUES,
    rows: giving(
      table(
        "issue",
        "title status notes priority",
        [
          "Badge reader rejects valid cards",
          "in-progress",
          ["Six people were locked out this morning."],
          "urgent",
        ],
        ["No heating in the boardroom"],
        ["Calls drop after a few minutes", "in-progress", ["Two calls dropped today."]],
      ),
      "issue_number",
      "id",
    ),
  },
};
