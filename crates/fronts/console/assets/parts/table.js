// Tables, which become stacks of labelled values on a phone.

import { list } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { button } from "./ui.js";

/** @template T @typedef {Record<string, (item: T) => Child>} Columns */

/** A column with nothing in it is left out. @template T @param {string} name @param {Columns<T>} columns @param {T[]} items */
export function table(name, columns, items, look = "stacks") {
  const drawn = Object.entries(columns).map(([title, draw]) => ({ title, cells: items.map(draw) }));
  const shown = drawn.filter(({ cells }) => cells.some((cell) => cell || cell === 0));
  /** @param {string} title */
  const classOf = (title) => title === "Actions" && "actions";
  return h(
    "div",
    { class: `table ${look}`, role: "group", "aria-label": name, tabindex: 0 },
    h(
      "table",
      "",
      h(
        "thead",
        "",
        h(
          "tr",
          "",
          shown.map(({ title }) => h("th", { scope: "col", class: classOf(title) }, h("span", "", title))),
        ),
      ),
      h(
        "tbody",
        "",
        items.map((_, index) =>
          h(
            "tr",
            "",
            shown.map(({ title, cells }) =>
              h("td", { "data-title": title, class: classOf(title) }, cells[index]),
            ),
          ),
        ),
      ),
    ),
  );
}

/**
 * One page of a list at a time. `query` is read at each refresh.
 * @template T @param {string} path @param {Model} query @param {(items: T[]) => Child} draw @param {number} [limit]
 */
export function paged(path, query, draw, limit) {
  /** The cursors that led to the page shown. @type {string[]} */
  let trail = [];
  let turn = 0;
  const view = slot((/** @type {Listing<T> & {number: number}} */ { items, cursor, number }) => [
    draw(items),
    (cursor || number > 1) &&
      h(
        "div",
        "row pager",
        h("span", "muted grow", `Page ${number}`),
        number > 1 && button("Previous", () => refresh(trail.slice(0, -1))),
        cursor && button("Next", () => refresh([...trail, cursor])),
      ),
  ]);
  async function refresh(cursors = trail) {
    trail = cursors;
    const own = ++turn;
    const listing = await list(path, { limit, ...query, cursor: trail.at(-1) });
    if (own === turn) view.show({ ...listing, number: trail.length + 1 });
  }
  return Object.assign(view, { refresh: () => refresh(), restart: () => refresh([]) });
}
