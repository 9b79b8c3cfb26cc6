// Volume, success, time and cost, for each of the viewer's own days.

import { h, svg } from "../lib/dom.js";
import { money, span, sum } from "../lib/words.js";

export const DAYS = 14;
const [PITCH, WIDTH, HEIGHT] = [16, 11, 48];

/** @param {Tally[]} tallies @param {string[]} [statuses] With none, all. */
const count = (tallies, statuses) =>
  sum(
    tallies.flatMap(({ runs }) =>
      Object.entries(runs).map(([status, own]) => (!statuses || statuses.includes(status) ? own : 0)),
    ),
  );

/** @type {[string, (tallies: Tally[]) => number, (value: number) => string][]} */
const MEASURES = [
  ["Runs", count, (runs) => runs.toLocaleString()],
  [
    "Success",
    (own) => count(own, ["completed", "rehearsed", "skipped"]) / count(own),
    (share) => `${Math.floor(share * 100)}%`,
  ],
  ["Mean time", (own) => sum(own.map((tally) => tally.duration_ms)) / count(own), span],
  ["Model cost", (own) => sum(own.map(({ cost }) => cost.money ?? 0)), money],
];

/** @param {Tally[]} tallies */
export function charts(tallies) {
  const now = new Date();
  const days = Array.from({ length: DAYS }, (_, index) => {
    const date = new Date(now.getFullYear(), now.getMonth(), now.getDate() - DAYS + 1 + index);
    const own = tallies.filter(({ hour }) => new Date(hour).toDateString() === date.toDateString());
    return { name: date.toLocaleDateString(undefined, { month: "short", day: "numeric" }), own };
  });
  return h(
    "div",
    "charts",
    MEASURES.map(([title, measure, format]) => {
      /** @param {number} value */
      const text = (value) => (Number.isNaN(value) ? "–" : format(value));
      const values = days.map(({ own }) => measure(own));
      const captions = days.map(({ name }, index) => `${name}: ${text(values[index])}`);
      const most = Math.max(...values.filter(Boolean));
      const bars = values.map((value, index) => {
        const height = value ? Math.max(3, (value / most) * HEIGHT) : 2;
        return svg(
          "rect",
          { class: value ? "" : "none", x: index * PITCH, y: HEIGHT - height, width: WIDTH, height, rx: 1.5 },
          svg("title", "", captions[index]),
        );
      });
      const shape = {
        viewBox: `0 0 ${(DAYS - 1) * PITCH + WIDTH} ${HEIGHT}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `${title} by day. ${captions.join(", ")}`,
      };
      return h(
        "section",
        "card chart",
        h("h2", "", title),
        h("p", "big figure", text(measure(days.flatMap(({ own }) => own)))),
        svg("svg", shape, bars),
        h("div", "row spread", h("small", "", days[0].name), h("small", "", "Today")),
      );
    }),
  );
}
