// What the driver needs of a document besides its nodes.

/** Fields that the browser found invalid since the last input. Its own bubble is not in the page. */
let refusedFields = /** @type {HTMLInputElement[]} */ ([]);
/** The bubbles' stand-ins, so that each complaint has a target of its own. */
let complaintMarks = /** @type {Map<Element, Element>} */ (new Map());

addEventListener(
  "invalid",
  (event) => refusedFields.push(/** @type {HTMLInputElement} */ (event.target)),
  true,
);
for (const type of ["pointerdown", "keydown", "input"]) {
  addEventListener(type, () => ([refusedFields, complaintMarks] = [[], new Map()]), true);
}

/** A script that merely asks whether a form is valid moves no focus, and shows no bubble. */
function complaints() {
  const invalid = [...new Set(refusedFields)].filter((field) => field.isConnected && !field.validity.valid);
  const shown = invalid.some(hasFocus) || invalid.every((field) => !field.checkVisibility());
  return (shown ? invalid.slice(0, 20) : []).map((field) => {
    const mark = complaintMarks.get(field) ?? document.createElement("output");
    complaintMarks.set(field, mark);
    const [x, y, width, height] = (({ x, y, width, height }) => [x, y, width, height].map(Math.round))(
      field.getBoundingClientRect(),
    );
    const name = `${nameOf(field) || field.name}: ${field.validationMessage}`;
    return { target: idOf(mark), role: "message", tone: "error", name, rect: { x, y, width, height } };
  });
}

/** @param {any} look */
function survey(look) {
  const seen = /** @type {any} */ (observe(look));
  seen.nodes.push(...complaints());
  // A blank or inline frame belongs to the site that made it.
  seen.url = location.protocol === "about:" && origin !== "null" ? `${origin}/` : location.href;
  const frames = seen.nodes.filter((/** @type {any} */ node) => node.role === "frame");
  seen.frames = Object.fromEntries(
    frames.map((/** @type {any} */ node) => [node.target, frameViewport(node.target)]),
  );
  return seen;
}

/**
 * @param {number | null} id
 * @param {"down" | "up" | "left" | "right" | "top" | "bottom"} way
 * @returns {boolean | null} Whether anything moved, or `null` if the element has gone.
 */
function scrollPane(id, way) {
  const start = id === null ? null : elementOf(id);
  if (id !== null && !start?.isConnected) return null;
  const sideways = way === "left" || way === "right";
  const page = document.scrollingElement ?? document.documentElement;
  const overflows = (/** @type {Element} */ pane) =>
    sideways ? pane.scrollWidth > pane.clientWidth + 1 : pane.scrollHeight > pane.clientHeight + 1;
  const scrolls = (/** @type {Element} */ pane) =>
    overflows(pane) &&
    /auto|scroll/.test(getComputedStyle(pane)[sideways ? "overflowX" : "overflowY"]) &&
    canMove(pane);
  // Many apps fix the page in place and scroll a pane in its middle.
  const middle = overflows(page) ? null : document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const inner = () => [...(start?.querySelectorAll("*") ?? [])].find(scrolls);
  const pane = lineage(start ?? middle).find(scrolls) ?? inner() ?? page;

  const [left, top] = [pane.scrollLeft, pane.scrollTop];
  const stride =
    0.8 * (sideways ? Math.min(pane.clientWidth, innerWidth) : Math.min(pane.clientHeight, innerHeight));
  const by = {
    down: stride,
    right: stride,
    up: -stride,
    left: -stride,
    top: -pane.scrollHeight,
    bottom: pane.scrollHeight,
  }[way];
  pane.scrollBy({ [sideways ? "left" : "top"]: by, behavior: "instant" });
  return pane.scrollLeft !== left || pane.scrollTop !== top;
}

/**
 * A body's overflow may belong to the viewport instead.
 * @param {Element} pane
 */
function canMove(pane) {
  return pane !== document.body || getComputedStyle(document.documentElement).overflow !== "visible";
}

/** Saves a file that a script made and the browser shows inline. */
function saveShownFile() {
  if (/html/.test(document.contentType)) return false;
  Object.assign(document.createElement("a"), { href: location.href, download: "" }).click();
  return true;
}

function storedItems() {
  try {
    return [location.origin, Object.fromEntries(Object.entries(localStorage))];
  } catch {
    // A sandboxed or blank document has no storage.
    return null;
  }
}

/** @param {Record<string, string>} items */
function storeItems(items) {
  for (const [key, value] of Object.entries(items)) localStorage.setItem(key, value);
}
