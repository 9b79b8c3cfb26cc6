// What the pages about machines share, and how a waiting run stands.

import { get } from "../lib/api.js";
import { h, pause, slot } from "../lib/dom.js";
import { showOnce } from "./forms.js";
import { notice, tag } from "./ui.js";

const LOOKED_AT_EVERY = 2000;

/** @type {Record<Machine["state"], [string, Tone]>} */
const STATES = {
  unregistered: ["Not registered", "plain"],
  offline: ["Offline", "bad"],
  disabled: ["Not enabled", "warn"],
  busy: ["Busy", "info"],
  ready: ["Ready", "good"],
};

export const QUEUE_STATES = { running: "Running", next_to_run: "Next to run", queued: "Queued" };

/** @param {Machine} machine */
export const machineState = ({ state }) => tag(...STATES[state]);

/** @param {Machine} machine */
export const machineApi = ({ kind, id }) => `/${kind}s/${id}`;

/** @param {Machine & {token: string}} machine */
export function showToken({ kind, token }) {
  const where =
    kind === "pool"
      ? "On each computer of the pool"
      : "On that computer, within a day and as the account that runs will use";
  showOnce(
    "Worker token",
    `${where}, set \`STEADYHAND_WORKER_TOKEN\` to this token, and run \`steadyhand worker --server ${location.origin}\`.`,
    token,
  );
}

/** Workers come and go with no event. @param {AbortSignal} signal @param {() => Promise<unknown>} refresh */
export async function keepLooking(signal, refresh) {
  await refresh();
  const again = async () => {
    for (await pause(LOOKED_AT_EVERY); !signal.aborted; await pause(LOOKED_AT_EVERY))
      if (!document.hidden) await refresh().catch(() => {});
  };
  again();
}

/** Says why a run or batch waits, for as long as it does. @param {string} path @param {Run | Batch} first @param {AbortSignal} signal */
export function waitingNotice(path, first, signal) {
  const view = slot(
    (/** @type {Standing | null} */ queue) =>
      queue &&
      notice(
        "info",
        queue.state === "queued" ? `Queued, at place ${queue.position}` : QUEUE_STATES[queue.state],
        queue.why ?? `It starts on ${first.machine} in a moment.`,
      ),
    h("div", { class: "slot", role: "status" }),
  );
  const started = new AbortController();
  if (first.status === "queued" && first.machine !== "builtin")
    keepLooking(AbortSignal.any([signal, started.signal]), async () => {
      const { queue } = await get(path);
      view.show(queue);
      if (!queue) started.abort();
    });
  return view;
}
