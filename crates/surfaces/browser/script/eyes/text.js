// The words in an element, as they are drawn.

const WORDLESS_TAGS = new Set(
  "script style noscript template head select textarea input datalist iframe frame object canvas video audio".split(
    " ",
  ),
);
const HAS_WORD = /[\p{L}\p{N}]/u;
const HAS_LETTER = /\p{L}/u;

/** Collapses white space, and drops zero-width marks and icon-font glyphs. @param {string | null | undefined} text */
function tidyText(text) {
  return text
    ? text
        .replace(/[\u00ad\u200b\ufeff\ue000-\uf8ff]/g, "")
        .replace(/\s+/g, " ")
        .trim()
    : "";
}

/** The words of an identifier such as `billing_postCode`. @param {string | null} identifier @returns {string[]} */
function identifierWords(identifier) {
  return (
    identifier
      ?.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  );
}

/** The words of its class and id, apart from conditional classes such as `invalid:red`. @type {(element: Element) => string} */
const markupWords = oncePerPass((element) => {
  const names = `${element.getAttribute("class") ?? ""} ${element.getAttribute("id") ?? ""}`;
  return names === " " ? "" : identifierWords(names.replace(/\S*[:[]\S*/g, "")).join(" ");
});

/** An icon font draws a word such as `more_vert` as one picture. @param {Element} element */
function isLigature(element) {
  if (element.firstElementChild || !/^\s*[a-z][a-z0-9_]+\s*$/.test(element.textContent ?? "")) return false;
  return /^[^,]*(icon|symbol)/i.test(sightOf(element).style.fontFamily);
}

/**
 * @param {Element} element
 * @param {{ spoken?: boolean, without?: (inner: Element) => boolean }} [how] `spoken` adds what only a
 *   screen reader says: tucked-away text, and the labels of pictures.
 */
function drawnText(element, how = {}) {
  return tidyText(rawDrawnText(element, how));
}

/** @param {Element} element @param {{ spoken?: boolean, without?: (inner: Element) => boolean }} how */
function rawDrawnText(element, how) {
  let text = "";
  for (const child of drawnChildren(element)) {
    if (child.nodeType === 3) {
      const data = child.nodeValue ?? "";
      if (how.spoken || !data.trim() || isLegible(element)) text += data;
    } else if (isElementNode(child) && !WORDLESS_TAGS.has(child.localName)) {
      const { showing, display, style } = sightOf(child);
      if (showing === "gone" || (showing !== "shown" && !how.spoken) || how.without?.(child)) continue;
      const label = how.spoken && (child.getAttribute("aria-label") || child.getAttribute("alt"));
      if (!label && isLigature(child)) continue;
      const joined =
        display === "contents" || (display === "inline" && child.localName !== "br" && !hasSideRoom(style));
      const inner = label || rawDrawnText(child, how);
      text += joined && !label ? inner : ` ${inner} `;
    }
  }
  return text;
}

/** @param {CSSStyleDeclaration} style */
function hasSideRoom(style) {
  return [style.marginLeft, style.marginRight, style.paddingLeft, style.paddingRight].some(
    (room) => parseFloat(room) >= 4,
  );
}

/** Whether words stand directly in it, so that its inline children are parts of a sentence. @type {(element: Element) => boolean} */
const hasOwnWords = oncePerPass((element) => {
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === 3 && HAS_WORD.test(child.nodeValue ?? "")) return true;
  }
  return false;
});

/** Whether its text is at most this long, without reading all of a huge element. @param {Element} element @param {number} limit */
function isBrief(element, limit) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let length = 0; walker.nextNode(); ) {
    if ((length += walker.currentNode.nodeValue?.trim().length ?? 0) > limit) return false;
  }
  return true;
}
