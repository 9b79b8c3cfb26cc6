// A purchase ledger: server-rendered pages with Bootstrap, a list that jQuery loads, and a redirect after each post.
// It shows whether speed carries over to a site that nobody worked on, so do not tune or profile against it.

import { installed } from "../../settings.mjs";
import { batchOf, pick } from "../job.mjs";
import { file, html, json, serve } from "../server.mjs";
import { DEPARTMENTS, FORM, receipt, register, SUPPLIERS } from "./pages.mjs";

const PAGE_SIZE = 15;

/** @param {number} row */
function invoice(row) {
  const department = pick(Object.keys(DEPARTMENTS), row);
  return {
    kind: "invoice",
    supplier: pick(SUPPLIERS, row),
    invoice_number: `INV-${7300 + row}`,
    due_date: `2027-08-${10 + (row % 20)}`,
    net_amount: 80.25 + 17 * row,
    department,
    cost_centre: pick(DEPARTMENTS[department].centres, Math.floor(row / 3)),
  };
}

function start() {
  /** @type {import("./pages.mjs").Invoice[]} The newest first. */
  const ledger = Array.from({ length: PAGE_SIZE }, (_, age) => ({
    ...invoice(100 + age),
    id: `PV-${999 - age}`,
  }));
  return serve(
    { kind: "invoice", key: "invoice_number", prefix: "PV" },
    {
      "GET /": () => html(register(ledger.slice(0, PAGE_SIZE))),
      "GET /bootstrap.css": file(installed("bootstrap/dist/css/bootstrap.min.css")),
      "GET /jquery.js": file(installed("jquery/dist/jquery.min.js")),
      "GET /invoices/new": html(FORM),
      "GET /department": ({ query }) => json(DEPARTMENTS[query.get("name") ?? ""]),
      "POST /invoices": ({ body, keep }) => {
        const sent = Object.fromEntries(new URLSearchParams(body));
        const fields = { ...sent, net_amount: Number(sent.net_amount) };
        const id = keep(fields);
        ledger.unshift({ ...fields, id });
        return { status: 303, headers: { location: `/invoice?id=${id}` } };
      },
      "GET /invoice": ({ query }) => {
        const found = ledger.find(({ id }) => id === query.get("id"));
        return found ? html(receipt(found)) : { status: 404, headers: {} };
      },
    },
  );
}

/** @type {import("../job.mjs").Job} */
export const untunedJob = {
  id: "untuned",
  name: "Untuned app",
  rows: 20,
  start,
  batch: (_, rows) =>
    batchOf(new URL("tool.yaml", import.meta.url), rows, (row) => ({
      entry: invoice(row),
      outputs: { voucher_number: ({ id }) => id },
    })),
};

/** @type {import("../job.mjs").Scenario[]} */
export const untunedSteps = [
  {
    site: "untuned",
    title: "Untuned app: a link to another page",
    start,
    path: "",
    shows: "PV-999",
    turn: () => ({ step: { click: "Record an invoice", shows: "Post invoice" } }),
  },
  {
    site: "untuned",
    title: "Untuned app: 4 fields and a submit",
    start,
    path: "invoices/new",
    shows: "Post invoice",
    turn(turn) {
      const entry = invoice(turn);
      /** @type {import("../job.mjs").Step} */
      const choices = {
        fields: [
          { name: "Supplier", value: entry.supplier, type: "combobox" },
          { name: "Department", value: entry.department, type: "combobox" },
        ],
        shows: DEPARTMENTS[entry.department].approver,
      };
      /** @type {import("../job.mjs").Step} */
      const step = {
        fields: [
          { name: "Invoice number", value: entry.invoice_number },
          { name: "Due date", value: entry.due_date },
          { name: "Net amount", value: `${entry.net_amount}` },
          { name: "Cost centre", value: entry.cost_centre, type: "combobox" },
        ],
        click: "Post invoice",
        shows: "Voucher number: PV-",
      };
      return { before: [choices], step, answer: { entry } };
    },
  },
];
