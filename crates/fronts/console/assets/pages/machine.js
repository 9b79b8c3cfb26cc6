// One machine or pool: its state, workers, run queue and queue events.

import { batches, get, mayEdit, post, runs, send } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { label, plural, when } from "../lib/words.js";
import { fieldsOf } from "../parts/fields.js";
import { dialog, removeButton } from "../parts/forms.js";
import { keepLooking, machineApi, machineState, QUEUE_STATES, showToken } from "../parts/machine.js";
import { paged, table } from "../parts/table.js";
import { badge, button, card, facts, header, notice, tag, twoLines } from "../parts/ui.js";

/** @type {import("../parts/table.js").Columns<MachineWorker>} */
const WORKERS = {
  Computer: ({ host, platform, version }) => twoLines(host, `${label(platform)}, version ${version}`),
  Account: ({ account }) => account,
  State: ({ draining, busy_with }) =>
    draining ? tag("Draining", "warn") : busy_with ? tag("Busy", "info") : tag("Idle"),
  Connected: ({ since }) => when(since),
};

/** The end of its id tells it from other runs of the tool. @param {string} tool @param {string} id @param {string | null} agent_id @param {boolean} isBatch */
const work = (tool, id, agent_id, isBatch) =>
  twoLines(
    agent_id ? h("a", { href: (isBatch ? batches : runs).page({ agent_id, id }) }, tool) : tool,
    `${isBatch ? "Batch" : "Run"} ${id.slice(-6)}`,
  );

/** @type {import("../parts/table.js").Columns<Standing>} */
const QUEUE = {
  State: ({ state }) => tag(...QUEUE_STATES[state]),
  Work: ({ subject, order, is_batch }) =>
    subject && order ? work(order.tool_name, subject, order.agent_id, is_batch) : "Another person's",
  "Started by": ({ order }) => order?.requester,
  "Queued since": ({ queued_at }) => queued_at && when(queued_at, true),
};

/** @type {import("../parts/table.js").Columns<QueueEvent>} */
const EVENTS = {
  When: ({ at }) => when(at, true),
  What: ({ what }) => label(what),
  Outcome: ({ subject, outcome }) =>
    outcome && (subject ? badge(outcome) : tag(label(outcome), outcome.endsWith("lost") ? "bad" : "plain")),
  About: ({ about, subject, agent_id, is_batch }) =>
    subject ? work(about, subject, agent_id, is_batch) : about,
};

/** @template T @param {string} name @param {import("../parts/table.js").Columns<T>} columns @param {T[]} items @param {string} none */
const listed = (name, columns, items, none) =>
  items.length ? table(name, columns, items) : h("p", "muted", none);

/** @param {Machine} machine @param {(change: Model) => Promise<unknown>} change */
function edit({ dedicated, shared_with, queue_seconds }, change) {
  const given = { dedicated, shared_with, minutes: Math.ceil(queue_seconds / 60) };
  const field = fieldsOf(given);
  dialog(
    "Settings",
    [
      field.check("dedicated", "Dedicated", "Nobody works at it."),
      field.list("shared_with", "People who may connect to it", { hint: "One email on each line." }),
      field.number("minutes", "Minutes that a run may wait", { required: true }),
    ],
    {
      submit: "Save",
      work: () =>
        change({
          dedicated: given.dedicated,
          shared_with: given.shared_with ?? [],
          queue_seconds: given.minutes * 60,
        }),
    },
  );
}

/** @param {Machine} machine @param {(change: Model) => Promise<unknown>} change */
function ownersActions(machine, change) {
  const { enabled, name } = machine;
  const path = machineApi(machine);
  return [
    removeButton("Remove", name, "Its workers are sent away, and the runs that wait for it end.", () =>
      send("DELETE", path).then(() => go("/machines")),
    ),
    removeButton("Revoke", name, "Its workers are sent away, and you get a new token.", () =>
      post(`${path}/token`).then(showToken),
    ),
    button("Settings", () => edit(machine, change)),
    button(enabled ? "Disable" : "Enable for computer use", () => change({ enabled: !enabled }), {
      look: enabled ? "" : "primary",
    }),
  ];
}

/** @param {Machine} machine @param {Person} me @param {() => Promise<unknown>} refresh */
function connection(machine, me, refresh) {
  const isConnected = machine.connections.includes(me.email);
  const toggle = () =>
    send(isConnected ? "DELETE" : "POST", `${machineApi(machine)}/connection`).then(refresh);
  return card(
    ["Connections", button(isConnected ? "Disconnect me" : "Connect me", toggle)],
    h(
      "p",
      "muted",
      "A run under your account needs your connection, and types your passwords on this machine.",
    ),
    facts([
      ["Connected", machine.connections.join(", ") || "Nobody"],
      ["Shared with", machine.shared_with.join(", ") || "Nobody"],
    ]),
  );
}

/** @param {Visit} visit */
export async function machinePage({ me, signal }) {
  const path = location.pathname;
  /** @param {Model} wanted */
  const change = (wanted) => send("PATCH", path, wanted).then(refresh);
  const top = slot((/** @type {Machine} */ machine) => [
    header(machine.name, {
      back: ["Machines", "/machines"],
      mark: [machineState(machine), machine.dedicated && tag("Dedicated")],
      about: `A ${machine.kind} of ${machine.owner}`,
      actions: mayEdit(me, machine.owner) && ownersActions(machine, change),
    }),
    machine.state !== "busy" && machine.why && notice("warn", "", machine.why),
    card("Run queue", listed("Run queue", QUEUE, machine.queue, "Nothing is running or waiting.")),
    card(
      "Workers",
      machine.kind === "pool" &&
        h("p", "muted", `Demand: its queue could use ${plural(machine.demand, "worker")}.`),
      listed("Workers", WORKERS, machine.workers, "None is connected."),
    ),
    connection(machine, me, refresh),
  ]);
  const events = paged(`${path}/events`, { limit: 20 }, (/** @type {QueueEvent[]} */ items) =>
    listed("Queue events", EVENTS, items, "Nothing has happened in the last week."),
  );
  async function refresh() {
    /** @type {Machine} */
    const machine = await get(path);
    if (mayEdit(me, machine.owner)) await events.refresh();
    top.show(machine);
  }
  await keepLooking(signal, refresh);
  return [top, events.hasChildNodes() && card("Queue events", events)];
}
