import { h, svg } from "../lib/dom.js";
import { STATUSES, sum } from "../lib/words.js";

/** Those that a stop cut off are still to do. @param {Batch} batch */
export const rowsEnded = ({ counts }) => sum(Object.values(counts)) - (counts.cancelled ?? 0);

/** Those that went well come first. @param {Batch} batch @returns {[string, number][]} */
export const countsOf = ({ counts }) =>
  Object.keys(STATUSES).flatMap((status) => (counts[status] ? [[status, counts[status]]] : []));

/** A bar with a part for each way that rows have ended. @param {Batch} batch */
export function progress(batch) {
  let x = 0;
  const parts = countsOf(batch).map(([status, width]) => {
    x += width;
    return svg("rect", { class: STATUSES[status][1], x: x - width, width, height: 1 });
  });
  const shape = {
    viewBox: `0 0 ${Math.max(batch.rows, x, 1)} 1`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  };
  return h("div", "progress", svg("svg", shape, parts));
}
