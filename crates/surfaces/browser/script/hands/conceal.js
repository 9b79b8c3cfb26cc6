// Keeps secrets from ever being drawn. Nothing in the document changes: text is painted over with
// a highlight, and fields with an animation.

const BLOT = "steadyhand-concealed";
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["type", "value", "placeholder"],
};
/** With more changes than this at once, one pass over everything is cheaper. */
const MANY_CHANGES = 100;

let secretPattern = /** @type {RegExp | null} */ (null);
let concealsTyping = false;
const blots = new Highlight();
const blotStyle = new CSSStyleSheet();
blotStyle.replaceSync(
  `::highlight(${BLOT}) { color: transparent; background-color: #444; text-shadow: none }`,
);
const veiled = /** @type {WeakSet<Element>} */ (new WeakSet());
const searched = /** @type {Set<Document | ShadowRoot>} */ (new Set());

// Observers run before the next drawing, so no frame shows a secret in between.
const echoes = new MutationObserver((records) => {
  if (records.length > MANY_CHANGES) return concealEverywhere();
  const places = records.flatMap(({ target, addedNodes }) => {
    const small =
      target.childNodes.length < 20 && ![...target.childNodes].some((child) => child.firstChild?.firstChild);
    return small ? [target instanceof Text ? (target.parentNode ?? target) : target] : [...addedNodes];
  });
  for (const place of new Set(places)) concealWithin(place);
});

/** @param {Element} element */
function veil(element) {
  if (veiled.has(element)) return;
  veiled.add(element);
  const opaque = { backgroundColor: "#888", filter: "contrast(0) blur(6px)" };
  element.animate([opaque, opaque], { duration: 0, fill: "forwards" }).persist();
}

/** @param {number} id */
function concealField(id) {
  const element = elementOf(id);
  if (element) veil(element);
}

/** @param {boolean} on */
function concealTyping(on) {
  concealsTyping = on;
}

/** @param {string[]} texts */
function concealTexts(texts) {
  const patterns = texts.map((text) =>
    text
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
  );
  const longestFirst = patterns.filter(Boolean).sort((one, other) => other.length - one.length);
  secretPattern = longestFirst.length ? new RegExp(longestFirst.join("|"), "gi") : null;
  echoes.disconnect();
  searched.clear();
  concealEverywhere();
}

function concealEverywhere() {
  blots.clear();
  if (!secretPattern) return;
  for (const root of searched) if (!root.isConnected) searched.delete(root);
  watchRoot(document);
  concealWithin(document);
}

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  if (searched.has(root)) return;
  searched.add(root);
  echoes.observe(root, WATCHED);
}

/** @param {Node} place */
function concealWithin(place) {
  if (!secretPattern || !place.isConnected) return;
  const top = place instanceof Document ? place.documentElement : place;
  if (!top) return;
  collectMarks();
  if (holdsSecret(top.textContent)) blot(top);
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT);
  for (let node = /** @type {Node | null} */ (top); node; node = walker.nextNode()) {
    if (!(node instanceof Element)) continue;
    concealControl(node);
    const root = shadowOf(node);
    if (root) {
      watchRoot(root);
      concealWithin(root);
    }
  }
}

/** @param {string | null} text */
function holdsSecret(text) {
  return !!secretPattern && !!text && text.search(secretPattern) >= 0;
}

/**
 * The browser draws a control's text itself, out of a highlight's reach.
 * @param {Element} element
 */
function concealControl(element) {
  const typed = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const drawnText = typed
    ? `${element.value}\n${element.placeholder}`
    : element instanceof HTMLSelectElement && element.textContent;
  if (drawnText && holdsSecret(drawnText)) veil(element);
}

/**
 * A secret may be spread over several text nodes.
 * @param {Node} place
 */
function blot(place) {
  const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
  const pieces = place instanceof Text ? [place] : [];
  while (walker.nextNode()) pieces.push(/** @type {Text} */ (walker.currentNode));
  let [piece, passed] = [0, 0];
  /** @type {(offset: number) => [Text, number]} */
  const locate = (offset) => {
    while (offset > passed + pieces[piece].length) passed += pieces[piece++].length;
    return [pieces[piece], offset - passed];
  };
  for (const match of pieces
    .map((text) => text.data)
    .join("")
    .matchAll(/** @type {RegExp} */ (secretPattern))) {
    const range = new Range();
    range.setStart(...locate(match.index));
    range.setEnd(...locate(match.index + match[0].length));
    blots.add(range);
  }
  // Text straight inside a shadow root is styled by its host.
  for (let node = /** @type {Node | undefined} */ (place); node; ) {
    const root = /** @type {ShadowRoot} */ (node.getRootNode());
    if (!root.adoptedStyleSheets.includes(blotStyle)) root.adoptedStyleSheets.push(blotStyle);
    node = root instanceof ShadowRoot ? root.host : undefined;
  }
  CSS.highlights.set(BLOT, blots);
}

performance.addEventListener("steadyhand-roots", () => {
  if (!secretPattern) return;
  collectMarks();
  for (const root of everyRoot().filter((root) => !searched.has(root))) {
    watchRoot(root);
    concealWithin(root);
  }
});
addEventListener(
  "input",
  () => {
    const field = focusedElement();
    if (field) concealControl(field);
  },
  true,
);
addEventListener("beforeinput", () => concealsTyping && veil(focusedElement() ?? document.body), true);
