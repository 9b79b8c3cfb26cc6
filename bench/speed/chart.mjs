// Each ratio as a bar beside its target. The scale is logarithmic, and bars grow from 1×, where the two are level.

import { median } from "./turns.mjs";
import { figure, times, verdictOn } from "./verdict.mjs";

const [WIDTH, MARGIN, PLOT_LEFT, PLOT_RIGHT] = [920, 24, 450, 830];
const [TOP, GROUP_HEIGHT, ROW_HEIGHT] = [104, 32, 38];
const [INK, FAINT, GRID, MET, MISSED] = ["#1f2328", "#59636e", "#e3e7eb", "#1f6feb", "#d9822b"];
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100];

/** @param {import("./verdict.mjs").Comparison[]} comparisons */
export function chart(comparisons) {
  const bars = comparisons.flatMap((comparison) => {
    const { ours, peer, ratio, met } = verdictOn(comparison);
    return ours && peer && ratio ? [{ ...comparison, ours, peer, ratio, met }] : [];
  });
  const lowest = Math.min(1, ...bars.map(({ ratio }) => ratio));
  const ticks = TICKS.slice(
    Math.max(
      0,
      TICKS.findLastIndex((tick) => tick <= lowest),
    ),
  );
  const [least, most] = [ticks[0], ticks[ticks.length - 1]];
  /** @param {number} ratio A bar that is off the scale stops at its end. */
  const across = (ratio) => {
    const share = Math.log(Math.min(Math.max(ratio, least), most) / least) / Math.log(most / least);
    return Math.round(PLOT_LEFT + share * (PLOT_RIGHT - PLOT_LEFT));
  };

  const shapes = [];
  let y = TOP;
  for (const [index, { group, title, unit, target = 1, ours, peer, ratio, met }] of bars.entries()) {
    if (group !== bars[index - 1]?.group) {
      shapes.push(text(MARGIN, y + 22, group, 'font-size="14" font-weight="bold"'));
      y += GROUP_HEIGHT;
    }
    const [from, to] = [across(Math.min(1, ratio)), across(Math.max(1, ratio))];
    const figures = `${figure(median(ours.values))} ${unit} against ${figure(median(peer.values))}`;
    // The label goes past the target's mark only where the two would collide.
    const end = across(target) >= to && across(target) < to + 48 ? across(target) : to;
    shapes.push(
      text(MARGIN, y + 13, title),
      text(MARGIN, y + 28, `${figures} (${peer.driver.name})`, `font-size="11" fill="${FAINT}"`),
      box(from, y + 7, Math.max(to - from, 1), 18, met ? MET : MISSED),
      box(across(target) - 1, y + 3, 2, 26, INK),
      text(end + 7, y + 21, times(ratio), 'font-weight="bold"'),
    );
    y += ROW_HEIGHT;
  }

  const grid = ticks.flatMap((tick) => [
    box(across(tick), TOP, 1, y - TOP, tick === 1 ? FAINT : GRID),
    text(across(tick), TOP - 8, `${tick}×`, `font-size="11" fill="${FAINT}" text-anchor="middle"`),
  ]);
  const height = y + MARGIN;
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${INK}">`,
    "<title>How many times faster or smaller Steadyhand is than the best peer</title>",
    box(0, 0, WIDTH, height, "#fff"),
    text(MARGIN, 38, "Steadyhand against the best peer", 'font-size="20" font-weight="bold"'),
    text(MARGIN, 60, "Times faster or smaller, by medians, on a logarithmic scale", `fill="${FAINT}"`),
    ...[box(560, 49, 12, 12, MET), text(578, 60, "Target met")],
    ...[box(662, 49, 12, 12, MISSED), text(680, 60, "Target missed")],
    ...[box(784, 46, 2, 18, INK), text(793, 60, "Target")],
    ...grid,
    ...shapes,
    "</svg>",
  ].join("\n")}\n`;
}

/** @type {(x: number, y: number, width: number, height: number, fill: string) => string} */
const box = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="${fill}"/>`;

/** @type {(x: number, y: number, words: string, style?: string) => string} */
const text = (x, y, words, style = "") =>
  `<text x="${x}" y="${y}" ${style}>${words.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</text>`;
