// The plain site: its server, its steps and its batch.

import { setTimeout as sleep } from "node:timers/promises";
import { batchOf, pick } from "../job.mjs";
import { json, serve } from "../server.mjs";
import { COUNTRIES, counter, largePage, longForm, page, quickForm, TEXT_FIELDS, TICKETS } from "./pages.mjs";

const REPLY_MS = 100;

/** @param {string} body */
const fieldsIn = (body) => Object.fromEntries(new URLSearchParams(body));

export function start() {
  return serve(
    { kind: "visitor", key: "badge", prefix: "RG" },
    {
      "GET /": longForm,
      "GET /counter": counter,
      "GET /quick": quickForm,
      "GET /orders": largePage,
      "POST /quick": async ({ body, keep }) => json({ number: await sleep(REPLY_MS, keep(fieldsIn(body))) }),
      "POST /register": ({ body, keep }) => {
        const fields = fieldsIn(body);
        const number = keep({ ...fields, lunch: "lunch" in fields });
        return { status: 303, headers: { location: `/registered?number=${number}` } };
      },
      "GET /registered": ({ query }) =>
        page(
          "Thank you",
          `<p>Your registration number is ${query.get("number")?.replace(/[^\w-]/g, "")}.</p>`,
        ),
    },
  );
}

/**
 * @param {number} row
 * @returns {import("../server.mjs").Entry}
 */
function visitor(row) {
  return {
    kind: "visitor",
    badge: `B-${20000 + row}`,
    first_name: pick(["Aoife", "Håkon", "Inês"], row),
    last_name: pick(["Byrne", "Solberg", "Tavares", "Kovač", "O'Dea"], row),
    email: `visitor${row}@example.com`,
    phone: `01 555 ${1000 + row}`,
    company: "Northlight Freight",
    street: `${row} Quay Street`,
    town: pick(["Galway", "Bergen", "Porto", "Koper"], row),
    country: pick(COUNTRIES, row),
    ticket: pick(TICKETS, row),
    lunch: true,
    remarks: "Arrives on the second day.",
  };
}

/** @type {import("../job.mjs").Job} */
export const plainJob = {
  id: "plain",
  name: "plain form",
  rows: 2000,
  start,
  batch: (_, rows) =>
    batchOf(new URL("tool.yaml", import.meta.url), rows, (row) => ({
      entry: visitor(row),
      outputs: { registration_number: ({ id }) => id },
    })),
};

/** @type {import("../job.mjs").Scenario[]} */
export const plainSteps = [
  {
    site: "plain",
    title: "A click",
    start,
    path: "counter",
    shows: "The count is 0.",
    turn: () => ({ step: { click: "Add one", shows: "The count is 1." } }),
  },
  {
    site: "plain",
    title: `A submit, less its ${REPLY_MS} ms reply`,
    start,
    path: "quick",
    shows: "Submit",
    delay: REPLY_MS,
    turn: (turn) => ({
      before: [{ fields: [{ name: "Badge", value: `B-${turn}` }], shows: "" }],
      step: { click: "Submit", shows: "Saved as RG-" },
      answer: { entry: { kind: "visitor", badge: `B-${turn}` } },
    }),
  },
  {
    site: "plain",
    title: "12 fields and a submit",
    start,
    path: "",
    shows: "Submit",
    turn(turn) {
      const entry = visitor(turn);
      /** @type {import("../../assistants/session.mjs").Field[]} */
      const fields = [
        ...Object.entries(TEXT_FIELDS).map(([field, name]) => ({ name, value: entry[field] })),
        { name: "Country", value: entry.country, type: "combobox" },
        { name: entry.ticket, value: "true", type: "radio" },
        { name: "Lunch", value: "true", type: "checkbox" },
        { name: "Remarks", value: entry.remarks },
      ];
      return {
        step: { fields, click: "Submit", shows: "Your registration number is RG-" },
        answer: { entry },
      };
    },
  },
];

/** The job on the large page needs the status line, and a button near the top. */
export const large = {
  path: "orders",
  shows: "Nothing is flagged.",
  firstButton: "Flag 10001",
  /** @param {number} click Counts from 1. The page counts too, so a lost or doubled click never shows this text. */
  step(click) {
    const order = 10001 + (click % 10);
    return { click: `Flag ${order}`, shows: `Click ${click} flagged order ${order}.` };
  },
};
