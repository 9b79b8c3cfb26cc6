// Drivers take turns, so that a change in the machine's load falls on all of them alike.

import { wants } from "./settings.mjs";

/**
 * @typedef {object} Driver
 * @property {string} id What BENCH_DRIVERS calls it.
 * @property {string} name
 * @property {boolean} [hinted] It is told what to wait for, which an assistant could not know.
 * @property {boolean} [slow] It sits out the later rounds.
 *
 * @typedef {{ driver: Driver, values: number[], stale: number, fault?: string }} Series
 */

const ROUNDS_WHEN_SLOW = 2;

/**
 * A driver that fails or gets a record wrong is out, and its series says why.
 * @template {Driver} D
 * @param {D[]} drivers
 * @param {{ rounds: number, warmUp?: boolean }} plan
 * @param {(driver: D, round: number) => Promise<{ value: number, stale?: boolean }>} turn Round 0 is the warm-up.
 * @returns {Promise<Series[]>}
 */
export async function takeTurns(drivers, { rounds, warmUp = true }, turn) {
  /** @type {(Series & { driver: D })[]} */
  const all = drivers
    .filter(({ id }) => wants("BENCH_DRIVERS", id))
    .map((driver) => ({ driver, values: [], stale: 0 }));
  for (let round = warmUp ? 0 : 1; round <= rounds; round++) {
    for (const place of all.keys()) {
      const series = all[(place + round) % all.length];
      if (series.fault || (series.driver.slow && round > ROUNDS_WHEN_SLOW)) continue;
      try {
        const { value, stale } = await turn(series.driver, round);
        if (round) series.values.push(value);
        if (round && stale) series.stale++;
      } catch (error) {
        series.fault = error instanceof Error ? error.message : `${error}`;
        console.error(`${series.driver.name} failed: ${series.fault}`);
      }
    }
  }
  return all;
}

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
