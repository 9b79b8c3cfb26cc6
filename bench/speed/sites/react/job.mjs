// A React order desk, with controlled inputs, a debounced search and a status line that polls.

import { installed } from "../../settings.mjs";
import { batchOf, pick } from "../job.mjs";
import { file, json, serve } from "../server.mjs";

/** As in index.html. */
const DEBOUNCE_MS = 200;
const PAGE_SIZE = 10;
const CUSTOMERS = Array.from({ length: 400 }, (_, index) => ({
  account: `AC-${5000 + index}`,
  name: `${pick(["Harbour", "Mill Lane", "Orchard", "Station Road"], index)} Bakery ${index + 100}`,
}));

/** @param {number} row A customer who is not in the list that the page starts with. */
const customerFor = (row) => pick(CUSTOMERS.slice(PAGE_SIZE), row * 7);

function start() {
  let polls = 0;
  return serve(
    { kind: "order", key: "reference", prefix: "OR" },
    {
      "GET /": file(new URL("index.html", import.meta.url)),
      "GET /react.js": file(installed("react/umd/react.production.min.js")),
      "GET /react-dom.js": file(installed("react-dom/umd/react-dom.production.min.js")),
      "GET /api/queue": () => json({ waiting: ++polls % 9 }),
      "GET /api/customers": ({ query }) =>
        json(CUSTOMERS.filter(({ account }) => account.includes(query.get("q") ?? "")).slice(0, PAGE_SIZE)),
      "POST /api/orders": ({ body, keep }) => json({ number: keep(JSON.parse(body)) }),
    },
  );
}

/** @type {import("../job.mjs").Job} */
export const reactJob = {
  id: "react",
  name: "React app",
  rows: 20,
  start,
  batch: (_, rows) =>
    batchOf(new URL("tool.yaml", import.meta.url), rows, (row) => ({
      entry: {
        kind: "order",
        account: customerFor(row).account,
        reference: `PO-${300 + row}`,
        item: pick(["Flour", "Sugar", "Yeast", "Butter"], row),
        quantity: 3 * row,
        express: row % 3 === 0,
        delivery_note: `Back door, bay ${row}`,
      },
      outputs: { order_number: ({ id }) => id },
    })),
};

/** @type {import("../job.mjs").Scenario} */
export const search = {
  site: "react",
  title: `A search in the React app, less its ${DEBOUNCE_MS} ms debounce`,
  start,
  path: "",
  shows: CUSTOMERS[0].name,
  delay: DEBOUNCE_MS,
  turn(turn) {
    const { account, name } = customerFor(turn);
    return { step: { fields: [{ name: "Find a customer", value: account }], shows: name } };
  },
};
