// Decides which peer Steadyhand is set against, and whether a target is met.

import { median } from "./turns.mjs";

/**
 * @typedef {import("./turns.mjs").Series} Series
 *
 * @typedef {object} Comparison
 * @property {string} group
 * @property {string} title
 * @property {string} unit
 * @property {boolean} [more] A higher figure is the better one.
 * @property {number} [target] How many times better than the best peer Steadyhand should be.
 * @property {number} [limit] With no peer, what every reading should stay under.
 * @property {Series[]} series
 *
 * @typedef {() => AsyncGenerator<Comparison>} Measure
 * @typedef {{ ours?: Series, peer?: Series, ratio?: number, met?: boolean }} Verdict
 */

/**
 * The peer is the best that is right, never stale and not told what to wait for. If each is stale at times,
 * it is the quickest of them, repeated looks included. A fault or a stale look of Steadyhand's misses the target.
 * @param {Comparison} comparison
 * @returns {Verdict}
 */
export function verdictOn({ series, more, target, limit }) {
  const ranked = series
    .filter(({ fault, driver }) => !fault && !driver.hinted)
    .toSorted((a, b) => (median(a.values) - median(b.values)) * (more ? -1 : 1));
  const ours = ranked.find(isOurs);
  const peers = ranked.filter((one) => !isOurs(one));
  const peer = peers.find(({ stale }) => !stale) ?? peers[0];
  const flawed = series.some((one) => isOurs(one) && (one.fault || one.stale));

  if (ours && limit) return { ours, met: Math.max(...ours.values) < limit };
  if (!ours || !peer || !target) return { ours, peer, met: flawed ? false : undefined };
  const ratio = (median(ours.values) / median(peer.values)) ** (more ? 1 : -1);
  return { ours, peer, ratio, met: !flawed && ratio >= target };
}

/** @param {Series} series */
function isOurs({ driver }) {
  return driver.id === "steadyhand";
}

/** @param {number} value */
export function figure(value) {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 });
}

/** @param {number} ratio Rounded down, so that a near miss never reads as the target. */
export function times(ratio) {
  return `${figure(ratio < 100 ? Math.floor(ratio * 10) / 10 : Math.floor(ratio))}×`;
}
