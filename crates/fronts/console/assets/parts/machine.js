// What the pages about machines share, and how a waiting run stands.

import { get } from "../lib/api.js";
import { h, pause, slot } from "../lib/dom.js";
import { announce } from "../lib/live.js";
import { isActive, prose, when } from "../lib/words.js";
import { showOnce } from "./forms.js";
import { notice, tag } from "./ui.js";

const LOOKED_AT_EVERY = 2000;

/** @type {Record<Machine["state"], [string, Tone]>} */
const STATES = {
  unregistered: ["Not registered", "plain"],
  revoked: ["Revoked", "bad"],
  offline: ["Offline", "bad"],
  draining: ["Draining", "warn"],
  disabled: ["Not enabled", "warn"],
  busy: ["Busy", "info"],
  ready: ["Ready", "good"],
};

/** @type {Record<Standing["state"], [string, Tone]>} */
export const QUEUE_STATES = {
  running: ["Running", "info"],
  waiting_for_answer: ["Waiting for an answer", "warn"],
  waiting_for_worker: ["Waiting for a worker", "warn"],
  next_to_run: ["Next to run", "plain"],
  queued: ["Queued", "plain"],
};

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
        queue.state === "waiting_for_worker" ? "warn" : "info",
        queue.state === "queued" ? `Queued, at place ${queue.position}` : QUEUE_STATES[queue.state][0],
        queue.why
          ? [
              prose(queue.why),
              queue.until && [" If no worker takes it by ", when(queue.until), ", it fails."],
            ]
          : `It goes to ${first.machine} in a moment.`,
      ),
    h("div", { class: "slot", role: "status" }),
  );
  const ended = new AbortController();
  let last = "";
  if (isActive(first) && first.machine !== "builtin")
    keepLooking(AbortSignal.any([signal, ended.signal]), async () => {
      const now = await get(path);
      const state = now.queue?.state ?? "";
      view.show(now.queue);
      if (state !== last) announce({ type: "run.changed", data: first });
      last = state;
      if (!isActive(now)) ended.abort();
    });
  return view;
}
