// The text that a person takes for the label of a field that has none.

const LONGEST_CAPTION = 120;

/** @param {Element} element */
function holdsShownField(element) {
  const fields = element.matches(ANY_FIELD) ? [element] : [...element.querySelectorAll(ANY_FIELD)];
  return fields.some(isSeen) || Boolean(shadowOf(element)?.querySelector(ANY_FIELD));
}

/** @param {Element} element */
function isToolbar(element) {
  return element.getAttribute("role") === "toolbar" || element.querySelectorAll(ANY_BUTTON).length > 1;
}

/** The words of a label, without the widgets and messages in it. @param {Element} label @param {boolean} [spoken] */
function labelText(label, spoken) {
  /** @param {Element} inner */
  const without = (inner) =>
    inner.matches(`${ANY_FIELD},${ANY_BUTTON}`) ||
    isStandIn(inner) ||
    (/\b(help|helptext|hint)\b/.test(markupWords(inner)) && sightOf(inner).display !== "inline") ||
    (messageLook(inner) !== null && HAS_LETTER.test(inner.textContent ?? ""));
  return drawnText(label, { spoken, without });
}

/**
 * The nearest line of words among a node's siblings.
 * @param {Node} start @param {"previousSibling" | "nextSibling"} way @param {boolean} [pastFields]
 * @returns {string | null} Null if another field or a heading comes first.
 */
function wordsBeside(start, way, pastFields) {
  let words = "";
  for (let node = start[way], steps = 0; node && steps < 20; node = node[way], steps++) {
    let piece = node.nodeType === 3 ? (node.nodeValue ?? "") : "";
    let endsLine = false;
    if (isElementNode(node)) {
      const { showing, display } = sightOf(node);
      if (showing !== "shown" || isStandIn(node)) continue;
      const found = HAS_LETTER.test(words);
      endsLine = node.localName === "br" || !display.startsWith("inline");
      if (found && endsLine) break;
      if (node.localName === "br" && way === "nextSibling") return null;
      if (isToolbar(node) && !node.querySelector(TYPED_INPUT)) continue;
      if (holdsShownField(node)) {
        if (found) break;
        if (pastFields) continue;
        return null;
      }
      // A button that ends in a colon, such as "Go to page:", is the label of the box after it.
      if (
        !found &&
        way === "previousSibling" &&
        node.matches(ANY_BUTTON) &&
        pressableText(node).endsWith(":")
      )
        return pressableText(node);
      if (node.matches(ANY_BUTTON) || (messageLook(node) && HAS_LETTER.test(node.textContent ?? "")))
        continue;
      const labelled = /** @type {HTMLLabelElement} */ (node).control;
      if (
        node.matches("h1,h2,h3,legend,hr,nav") ||
        !isBrief(node, LONGEST_CAPTION) ||
        (labelled && !pastFields && isSeen(labelled))
      ) {
        if (found) break;
        return null;
      }
      piece = ` ${labelText(node)} `;
    }
    words = way === "previousSibling" ? piece + words : words + piece;
    if (endsLine && HAS_LETTER.test(words)) break;
  }
  words = tidyText(words);
  if (words.length > LONGEST_CAPTION) return null;
  return HAS_LETTER.test(words) ? words : "";
}

/** The words in the cell above, or in the column's header. @param {Element} cell */
function wordsAbove(cell) {
  const table = cell.closest("table");
  const header = table && (table.tHead?.rows.item(table.tHead.rows.length - 1) ?? headerRowOf(table));
  const row = header ?? cell.parentElement?.previousElementSibling;
  if (!row || row === cell.parentElement) return "";
  const x = sightOf(cell).box.left + 4;
  const above = [...row.children].find((other) => sightOf(other).box.right > x);
  return above && (header || !holdsShownField(above)) && isBrief(above, LONGEST_CAPTION)
    ? labelText(above)
    : "";
}

/** The words to the left of an element, above it or just before it. @param {Element} element */
function captionBefore(element) {
  let at = /** @type {Element | null} */ (element);
  for (
    let depth = 0;
    at && depth < 7 && !at.matches("body,form,fieldset,dialog,nav,[role=toolbar]");
    depth++, at = drawnParent(at)
  ) {
    if (at.localName === "td") {
      const table = at.closest("table");
      const headed = table && (table.tHead || headerRowOf(table)) && wordsAbove(at);
      const words = headed || wordsBeside(at, "previousSibling") || wordsAbove(at);
      if (words || at.previousElementSibling) return words;
      continue;
    }
    if (at.localName === "tr") return "";
    const words = wordsBeside(at, "previousSibling");
    if (words !== "") return words ?? "";
  }
  return "";
}

/** Tick boxes are followed by their words. @param {Element} element */
function captionAfter(element) {
  let at = /** @type {Element | null} */ (element);
  for (let depth = 0; at && depth < 3; depth++, at = drawnParent(at)) {
    if (declaredRole(at) === "cell") break;
    const words = wordsBeside(at, "nextSibling");
    if (words !== "") return words ?? "";
    if (at.localName === "td" || at.parentElement?.querySelectorAll(ANY_FIELD).length !== 1) break;
    if (wordsBeside(at, "previousSibling")) break;
  }
  return "";
}

/** One caption for several boxes in a line, such as the parts of a date. @param {Element} element */
function sharedCaption(element) {
  const parent = element.parentElement;
  if (!parent) return "";
  return (
    wordsBeside(element, "previousSibling", true) ||
    (parent.matches("form,body") ? "" : captionBefore(parent)) ||
    (parent.localName === "td" && wordsBeside(parent, "previousSibling", true)) ||
    ""
  );
}
