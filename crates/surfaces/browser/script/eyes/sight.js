// What a person can see.

/**
 * `gone` has no box, `veiled` is transparent, and `tucked` is clipped away or off the page, as text
 * for screen readers is.
 * @typedef {"shown" | "gone" | "veiled" | "tucked"} Showing
 * @typedef {{ style: CSSStyleDeclaration, display: string, position: string, box: DOMRect, showing: Showing }} Sight
 * @typedef {[number, number, number, number]} Rgba
 */

/** Answers that hold while one observation lasts. @type {Map<Function, Map<unknown, unknown>> | null} */
let passMemory = null;
/** Set while the inside of a closed menu or section is read as if it were open. */
let unveiling = false;

/** @template K, V @param {(key: K) => V} work @returns {(key: K) => V} */
function oncePerPass(work) {
  return (key) => {
    if (!passMemory) return work(key);
    let answers = passMemory.get(work);
    if (!answers) passMemory.set(work, (answers = new Map()));
    let answer = /** @type {V | undefined} */ (answers.get(key));
    if (answer === undefined) answers.set(key, (answer = work(key)));
    return answer;
  };
}

/** Runs work that changes nothing in the page, measuring each element once. @template T @param {() => T} work */
function inOnePass(work) {
  if (passMemory) return work();
  collectMarks();
  passMemory = new Map();
  try {
    return work();
  } finally {
    passMemory = null;
    unveiling = false;
  }
}

const NO_BOX = new DOMRect();

/** @type {(element: Element) => Sight} */
const sightOf = oncePerPass((element) => {
  const style = getComputedStyle(element);
  const display = style.display;
  if (display === "none") return { style, display, position: "static", box: NO_BOX, showing: "gone" };
  const position = style.position;
  const box = element.getBoundingClientRect();
  return { style, display, position, box, showing: showingOf(element, style, display, position, box) };
});

/**
 * @param {Element} element @param {CSSStyleDeclaration} style @param {string} display @param {string} position
 * @param {DOMRect} box @returns {Showing}
 */
function showingOf(element, style, display, position, box) {
  if (unveiling) return "shown";
  if (style.visibility !== "visible") return "gone";
  if (display === "contents") return "shown";
  if (element.parentElement?.localName === "details" && !element.checkVisibility()) return "gone";
  if (Number(style.opacity) < 0.05 && !isFadingIn(element)) return "veiled";
  const { width, height } = box;
  if (width <= 1 || height <= 1) {
    if (!element.checkVisibility() || style.contentVisibility === "hidden") return "gone";
    const clips = width <= 1 ? style.overflowX !== "visible" : style.overflowY !== "visible";
    if (clips && element !== document.body && element !== document.documentElement) return "tucked";
    if (width === 0 && height === 0 && style.transform !== "none" && !isFadingIn(element)) return "tucked";
  }
  if (position !== "static") {
    if (/^rect\((?:[01]px,? ?){4}\)/.test(style.clip) || /^inset\((?:50|100)%/.test(style.clipPath))
      return "tucked";
    if (position === "fixed" && width > 0 && height > 0 && !isOnScreen(box) && !isFadingIn(element))
      return "tucked";
  }
  if (width > 0 && (box.right <= 0 || (height > 0 && box.bottom <= 0)) && isBeforePage(element, box))
    return "tucked";
  return "shown";
}

/** @param {Element} element */
function isFadingIn(element) {
  return element.getAnimations().some((animation) => animation.playState === "running");
}

/** Whether no amount of scrolling back would bring it into view. @param {Element} element @param {DOMRect} box */
function isBeforePage(element, box) {
  const [x, y] = scrolledAround(drawnParent(element));
  return (box.right + x <= 0 && sightOfPage().direction !== "rtl") || box.bottom + y <= 0;
}

function sightOfPage() {
  return getComputedStyle(document.body ?? document.documentElement);
}

/** @type {(element: Element | null) => [number, number]} */
const scrolledAround = oncePerPass((element) => {
  if (!element) return [0, 0];
  const [x, y] = scrolledAround(drawnParent(element));
  return [x + element.scrollLeft, y + element.scrollTop];
});

/** @type {(view: Window) => DOMRect} */
const screenOf = oncePerPass((view) => new DOMRect(0, 0, view.innerWidth, view.innerHeight));

/** @param {DOMRect} one @param {DOMRect} other */
function boxesMeet(one, other) {
  return one.right > other.left && one.left < other.right && one.bottom > other.top && one.top < other.bottom;
}

/** @param {DOMRect} box */
function isOnScreen(box) {
  return boxesMeet(box, screenOf(window));
}

/** It has a size, and neither it nor an ancestor is hidden. @param {Element} element */
function isSeen(element) {
  const { box } = sightOf(element);
  if (box.width === 0 || box.height === 0) return false;
  for (let at = /** @type {Element | null} */ (element); at; at = drawnParent(at)) {
    if (sightOf(at).showing !== "shown") return false;
  }
  return true;
}

/** @type {Map<string, Rgba>} */
const parsedColours = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null} */
let colourCanvas = null;

/** @param {string} colour A computed colour, in any colour space. @returns {Rgba} */
function rgbaOf(colour) {
  let rgba = parsedColours.get(colour);
  if (rgba) return rgba;
  let parts = colour.startsWith("rgb") ? colour.match(/[\d.]+/g)?.map(Number) : undefined;
  if (!parts && (colourCanvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true }))) {
    colourCanvas.clearRect(0, 0, 1, 1);
    colourCanvas.fillStyle = colour;
    colourCanvas.fillRect(0, 0, 1, 1);
    parts = [...colourCanvas.getImageData(0, 0, 1, 1).data].map((part, index) =>
      index === 3 ? part / 255 : part,
    );
  }
  const [red = 0, green = 0, blue = 0, alpha = 1] = parts ?? [];
  parsedColours.set(colour, (rgba = [red, green, blue, alpha]));
  return rgba;
}

/** @type {(element: Element) => Rgba} */
const inkOf = oncePerPass((element) => rgbaOf(sightOf(element).style.color));

/** The colour behind an element's text. @type {(element: Element | null) => Rgba} */
const paperOf = oncePerPass((element) => {
  if (!element) return [255, 255, 255, 1];
  const own = rgbaOf(sightOf(element).style.backgroundColor);
  if (own[3] === 1) return own;
  const under = paperOf(drawnParent(element));
  /** @param {0 | 1 | 2} part */
  const mixed = (part) => own[part] * own[3] + under[part] * (1 - own[3]);
  return own[3] === 0 ? under : [mixed(0), mixed(1), mixed(2), 1];
});

/** Whether the text directly in an element can be made out. @type {(element: Element) => boolean} */
const isLegible = oncePerPass((element) => {
  if (unveiling) return true;
  const { style, box } = sightOf(element);
  if (parseFloat(style.fontSize) < 3 || parseFloat(style.textIndent) < -500) return false;
  const [ink, paper] = [inkOf(element), paperOf(element)];
  const distance = Math.abs(ink[0] - paper[0]) + Math.abs(ink[1] - paper[1]) + Math.abs(ink[2] - paper[2]);
  return distance * ink[3] > 20 || hasPictureBehind(element, box);
});

/** Backgrounds that `paperOf` cannot know: images, and other boxes laid underneath. @param {Element} element @param {DOMRect} box */
function hasPictureBehind(element, box) {
  for (let at = /** @type {Element | null} */ (element); at; at = drawnParent(at)) {
    const { style } = sightOf(at);
    if (style.backgroundImage !== "none" || getComputedStyle(at, "::before").position === "absolute")
      return true;
    if (rgbaOf(style.backgroundColor)[3] === 1) break;
  }
  const stack = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return stack.some((other) => !other.contains(element) && other.matches("img,video,canvas,svg"));
}

/** The nearest floating element around one thing that does not also hold another. @param {Element} element @param {Element | null} apartFrom */
function floatingAround(element, apartFrom) {
  for (
    let at = /** @type {Element | null} */ (element);
    at && !drawnContains(at, apartFrom);
    at = drawnParent(at)
  ) {
    const { position } = sightOf(at);
    if (position === "absolute" || position === "fixed") return at;
  }
  return null;
}
