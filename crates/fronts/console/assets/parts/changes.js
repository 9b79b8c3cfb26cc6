// What changed between two texts.

import { diff } from "../lib/diff.js";
import { h } from "../lib/dom.js";

const TAGS = /** @type {const} */ ({ same: "span", added: "ins", removed: "del" });
const CONTEXT = 3;

/** Lines far from any change are folded away. @param {string} before @param {string} after */
export function changes(before, after) {
  const lines = diff(before, after);
  /** @param {number} at */
  const isNear = (at) =>
    lines.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(({ change }) => change !== "same");
  return h(
    "pre",
    "diff",
    lines.map(({ change, line }, at) =>
      isNear(at) ? h(TAGS[change], "", line) : isNear(at - 1) && h("span", "fold", "⋯"),
    ),
  );
}
