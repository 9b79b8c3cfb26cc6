// Finds where to press an element, and makes sure that the press reaches nothing else.

/** @typedef {{ x: number, y: number }} Spot */
/** @typedef {{ spot: Spot, restless: boolean, scrolled: boolean } | { obstacle: string } | "stale"} Aimed */

const CONTROLS = "a[href],button,input,select,textarea,[role=button],[role=link],[role=checkbox]";
const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
/** Where to try within a box, best first. */
const TRIES = [0.5, 0.25, 0.75, 0.05, 0.95].flatMap((y) =>
  [0.5, 0.25, 0.75, 0.05, 0.95].map((x) => ({ x, y })),
);

/** The press that is about to come. With no element, it is meant for a frame inside this one. */
let expectedPress = /** @type {{ element: Element | null, stray?: boolean } | null} */ (null);
/** The last two times at which a script changed each element's style. */
const restyled = /** @type {WeakMap<Node, number[]>} */ (new WeakMap());
const restyling = new MutationObserver((records) => {
  for (const target of new Set(records.map((record) => record.target))) {
    restyled.set(target, [restyled.get(target)?.[1] ?? -Infinity, performance.now()]);
  }
});

/**
 * The element and all that it is drawn within, nearest first.
 * @param {Element | null} element
 */
function lineage(element) {
  const line = [];
  while (element) {
    line.push(element);
    element =
      element.assignedSlot ??
      element.parentElement ??
      /** @type {ShadowRoot} */ (element.parentNode)?.host ??
      null;
  }
  return line;
}

/**
 * @param {Element} element
 * @param {Spot} spot
 */
function topmostAt(element, { x, y }) {
  return /** @type {Document | ShadowRoot} */ (element.getRootNode()).elementFromPoint(x, y);
}

/**
 * @param {Element} element
 * @param {Element | null} hit
 */
function receives(element, hit) {
  if (!hit) return false;
  if (lineage(hit).includes(element) || hit.closest("label")?.control === element) return true;
  // A closed root does not say where its host's children are drawn.
  const slots = [...element.querySelectorAll("slot")];
  const slotted = slots.flatMap((slot) => slot.assignedNodes({ flatten: true }));
  return slotted.some((node) => node.contains(hit) || (node instanceof Text && node.parentNode === hit));
}

/**
 * The parts of its boxes that lie inside the viewport.
 * @param {Element} element
 */
function boxesInView(element) {
  return boxesOf(element)
    .map((box) => {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      return new DOMRect(
        left,
        top,
        Math.min(box.right, innerWidth) - left,
        Math.min(box.bottom, innerHeight) - top,
      );
    })
    .filter((box) => box.width > 0 && box.height > 0);
}

/**
 * An element with no size of its own is pressed on its children.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (own.length) return own.slice(0, 4);
  const contents = new Range();
  contents.selectNodeContents(element);
  return [...contents.getClientRects()].filter((box) => box.width > 0 && box.height > 0).slice(0, 4);
}

/** @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const name = `#${area.closest("map")?.name}`;
  const image = [...document.images].find((image) => image.useMap === name)?.getBoundingClientRect();
  if (!image) return [];
  const figures = area.coords.split(",").map(Number);
  const [x, y, radius] = figures;
  const corners = figures.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : figures;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/**
 * A spot that it receives, and if possible not on another control inside it.
 * @param {Element} element
 * @param {Spot | null} offset
 * @param {(hit: Element) => boolean} harmless
 * @returns {{ spot?: Spot, cover?: Element | null }}
 */
function findSpot(element, offset, harmless) {
  const corner = element.getBoundingClientRect();
  const spots = offset
    ? [{ x: corner.x + offset.x, y: corner.y + offset.y }]
    : boxesInView(element).flatMap((box) =>
        TRIES.map(({ x, y }) => ({ x: box.x + box.width * x, y: box.y + box.height * y })),
      );
  let spot, cover;
  for (const candidate of spots) {
    const hit = topmostAt(element, candidate);
    if (!hit || !(receives(element, hit) || harmless(hit))) cover ??= hit;
    else if (element.contains(hit.closest(CONTROLS)) && hit.closest(CONTROLS) !== element) spot ??= candidate;
    else return { spot: candidate };
  }
  return { spot, cover };
}

/** @param {Element | null | undefined} cover */
function describeCover(cover) {
  if (!cover) return "out of view";
  const layer =
    lineage(cover).find((above) => /fixed|absolute|sticky/.test(getComputedStyle(above).position)) ?? cover;
  const words = (layer.ariaLabel || /** @type {HTMLElement} */ (layer).innerText || "")
    .replace(/\s+/g, " ")
    .trim();
  return words ? `covered by "${words.slice(0, 80)}"` : `covered by a <${layer.localName}> with no text`;
}

/** @param {Element} element */
function isSwitchedOff(element) {
  return (
    element.matches(":disabled") ||
    lineage(element).some((above) => above.ariaDisabled === "true" || above.matches("button:disabled"))
  );
}

/** @param {Element} element */
function isRestless(element) {
  return lineage(element).some(
    (above) =>
      performance.now() - (restyled.get(above)?.[0] ?? -Infinity) < 100 ||
      above.getAnimations().some((animation) => animation.playState === "running"),
  );
}

/**
 * A field can be reached with the keyboard under a placeholder or a neighbour's suggestions, but
 * not under a dialog, a banner or a veil.
 * @param {Element} cover
 * @param {Element} field
 */
function leavesFieldUsable(cover, field) {
  const layers = lineage(cover).filter((above) => !lineage(field).includes(above));
  const form = field.closest("form")?.getBoundingClientRect();
  return (
    layers.length > 0 &&
    !layers.some((layer) => {
      const { width, height } = layer.getBoundingClientRect();
      const veils =
        width * height > (innerWidth * innerHeight) / 3 ||
        (form && width >= form.width && height >= form.height);
      return veils || getComputedStyle(layer).position === "fixed";
    })
  );
}

/**
 * @param {number} id
 * @param {{ offset: Spot | null, observed: boolean, centre: boolean, intent: "press" | "point" | "fill" }} how
 * @returns {Aimed}
 */
function aim(id, { offset, observed, centre, intent }) {
  const target = elementOf(id);
  if (!target?.isConnected || (observed && !isAsObserved(id))) return "stale";
  restyling.observe(document, { subtree: true, attributeFilter: ["style"] });
  const element = offset ? target : (surfaceOf(target) ?? target);
  if (intent !== "point" && isSwitchedOff(target)) return { obstacle: "disabled" };
  if (!boxesOf(element).length || getComputedStyle(element).visibility !== "visible")
    return { obstacle: "not visible" };

  const harmless = (/** @type {Element} */ hit) => intent === "fill" && leavesFieldUsable(hit, element);
  const { top, bottom, height } = element.getBoundingClientRect();
  const cutOff = (top < 0 || bottom > innerHeight) && height < innerHeight;
  let found = centre || cutOff ? {} : findSpot(element, offset, harmless);
  const scrolled = !found.spot;
  // A bar that sticks to one edge covers it in some positions and not in others.
  for (const block of /** @type {const} */ (["center", "end", "start"])) {
    if (found.spot) break;
    element.scrollIntoView({ block, inline: block === "center" ? "nearest" : block, behavior: "instant" });
    const next = findSpot(element, offset, harmless);
    found = { spot: next.spot, cover: found.cover ?? next.cover };
  }
  if (!found.spot) return { obstacle: describeCover(found.cover) };
  if (intent === "press") expectPress(element);
  return { spot: found.spot, restless: intent !== "fill" && isRestless(element), scrolled };
}

/**
 * Where a frame's viewport lies in this one, and how much it is scaled.
 * @param {number} id
 */
function frameViewport(id) {
  const frame = /** @type {HTMLElement} */ (elementOf(id));
  const [box, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
  const scale =
    frame.offsetWidth && Math.abs(box.width - frame.offsetWidth) > 1 ? box.width / frame.offsetWidth : 1;
  return {
    x: box.x + (frame.clientLeft + (parseFloat(style.paddingLeft) || 0)) * scale,
    y: box.y + (frame.clientTop + (parseFloat(style.paddingTop) || 0)) * scale,
    scale,
  };
}

/**
 * Carries a spot in a frame out into this document.
 * @param {number} id
 * @param {Spot} inner
 * @param {boolean} pressing
 * @returns {Aimed}
 */
function aimThrough(id, inner, pressing) {
  const frame = elementOf(id);
  if (!frame?.isConnected) return "stale";
  const { x, y, scale } = frameViewport(id);
  const spot = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = topmostAt(frame, spot);
  if (hit !== frame) return { obstacle: describeCover(hit) };
  if (pressing) expectPress(null);
  return { spot, restless: isRestless(frame), scrolled: false };
}

/** @param {Element | null} element */
function expectPress(element) {
  expectedPress = { element };
  guardPresses();
}

/** @param {Event} event */
function checkPress(event) {
  if (!expectedPress || !event.isTrusted) return;
  const { element } = expectedPress;
  const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
  // A click's own coordinates are rounded, so the first event decides for all.
  expectedPress.stray ??= !element?.isConnected || !receives(element, topmostAt(element, { x, y }));
  if (!expectedPress.stray) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Safe to repeat, and repeated because `document.open()` drops every listener. */
function guardPresses() {
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
}

/** Whether the press would have hit something else, and so was kept from the page. */
function pressWasStopped() {
  const stray = expectedPress?.stray === true;
  expectedPress = null;
  return stray;
}

/** Resolves once what was scrolled has been drawn: the browser routes input by the last drawing. */
function drawn() {
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => resolve(null))));
}

guardPresses();
