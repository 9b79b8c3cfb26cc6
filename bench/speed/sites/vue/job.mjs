// Room bookings in Vue: a two-page wizard in a sliding drawer, which saves by XMLHttpRequest and then reloads its list.

import { installed } from "../../settings.mjs";
import { batchOf, pick } from "../job.mjs";
import { file, json, serve } from "../server.mjs";

/** @typedef {import("../../assistants/session.mjs").Step} Step */

const ROOMS = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Willow"].map(
  (name, index) => ({
    name,
    building: pick(["North wing", "South wing"], index),
    seats: 8 + 2 * index,
  }),
);
/** @type {Step} */
const OPEN_DRAWER = { click: "Book a room", shows: "Attendees" };

function start() {
  return serve(
    { kind: "booking", key: "subject", prefix: "BK" },
    {
      "GET /": file(new URL("index.html", import.meta.url)),
      "GET /vue.js": file(installed("vue/dist/vue.global.prod.js")),
      "GET /rooms": json(ROOMS),
      "PUT /bookings": ({ body, keep }) => json({ reference: keep(JSON.parse(body)) }),
    },
  );
}

/** @param {number} row */
function booking(row) {
  return {
    kind: "booking",
    room: pick(ROOMS, row).name,
    day: `2027-05-${10 + (row % 20)}`,
    attendees: 2 + (row % 6),
    organiser: pick(["Noor Haddad", "Pál Szabó", "Ruth Adeyemi"], row),
    subject: `Planning meeting ${row}`,
    catering: row % 2 === 0,
  };
}

/** @type {import("../job.mjs").Job} */
export const vueJob = {
  id: "vue",
  name: "Vue app",
  rows: 20,
  start,
  batch: (_, rows) =>
    batchOf(new URL("tool.yaml", import.meta.url), rows, (row) => ({
      entry: booking(row),
      outputs: { booking_reference: ({ id }) => id },
    })),
};

const home = { site: "vue", start, path: "", shows: "Willow" };

/** @type {import("../job.mjs").Scenario[]} */
export const vueSteps = [
  { ...home, title: "Vue app: a click that opens a drawer", turn: () => ({ step: OPEN_DRAWER }) },
  {
    ...home,
    title: "Vue app: 3 fields and a submit",
    turn(turn) {
      const entry = { ...booking(turn), catering: true };
      /** @type {Step} */
      const firstPage = {
        fields: [
          { name: "Room", value: entry.room, type: "combobox" },
          { name: "Day", value: entry.day },
          { name: "Attendees", value: `${entry.attendees}` },
        ],
        click: "Next",
        shows: "Organiser",
      };
      /** @type {Step} */
      const step = {
        fields: [
          { name: "Organiser", value: entry.organiser },
          { name: "Subject", value: entry.subject },
          { name: "Catering", value: "true", type: "checkbox" },
        ],
        click: "Confirm booking",
        shows: "Booking reference: BK-",
      };
      return { before: [OPEN_DRAWER, firstPage], step, answer: { entry } };
    },
  },
];
