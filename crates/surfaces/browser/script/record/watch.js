// Reports what a person does in this document. It only listens: no event is held up or changed.
// Each report carries the survey of that instant, so a press that leaves the page loses nothing.

const tellRecorder = /** @type {any} */ (globalThis).steadyhandRecord;
const SHORTEST_PAUSE = 200;
/** Looking takes at most one part in this many of the page's time. */
const REST_PER_LOOK = 20;
const LONGEST_MARK = 200;
const IDLE_KEYS = new Set(["Tab", "Shift", "Control", "Alt", "Meta", "Escape", "Enter"]);

/** The fields that she has typed in or changed since the last report. @type {Set<Element>} */
const workedFields = new Set();
let lastSurvey = "";
/** The last key was Enter, which makes the browser click a button. That is no second press. */
let isEntering = false;

/** The node that she means by an element: the nearest control, or else the nearest node. @param {any[]} nodes */
function nodeFinder(nodes) {
  /** @type {Map<Element | null, any>} */
  const byElement = new Map(nodes.toReversed().map((node) => [elementOf(node.target), node]));
  for (const field of nodes.filter((node) => FIELD_ROLES.has(node.role))) {
    const element = elementOf(field.target);
    for (const part of element ? [element, surfaceOf(element), ...labelsOf(element)] : []) {
      if (!FIELD_ROLES.has(byElement.get(part)?.role)) byElement.set(part, field);
    }
  }
  return (/** @type {Element | null} */ element) => {
    const around = [];
    for (let at = element; at; at = drawnParent(at)) if (byElement.has(at)) around.push(byElement.get(at));
    return around.find(({ role }) => FIELD_ROLES.has(role) || PRESSABLE_ROLES.has(role)) ?? around[0];
  };
}

/** @param {string} deed @param {Element | null} [element] @param {string} [text] */
function reportDeed(deed, element = null, text = "") {
  const seen = survey({});
  hideSecrets(seen.nodes);
  const encoded = encode(seen);
  if (deed === "look" && encoded === lastSurvey && workedFields.size === 0) return;
  lastSurvey = encoded;
  const aim = inOnePass(() => {
    const find = nodeFinder(seen.nodes);
    return {
      element: find(element)?.target,
      worked: [...workedFields].flatMap((field) => find(field)?.target ?? []),
    };
  });
  workedFields.clear();
  // Only what the survey shows may be marked, so that no secret leaves that way.
  const isShown = seen.nodes.some((/** @type {any} */ node) =>
    `${node.name} ${node.read_only ? node.value : ""}`.includes(text),
  );
  tellRecorder(encode({ deed, ...aim, text: isShown ? text : "", survey: seen }));
}

/** An event hides its target inside a closed shadow root. @param {MouseEvent} event */
function pressedElement(event) {
  collectMarks();
  let element = /** @type {Element} */ (event.composedPath()[0]);
  for (;;) {
    const inner = shadowOf(element)?.elementFromPoint(event.clientX, event.clientY);
    if (!inner || inner === element || !drawnContains(element, inner)) return element;
    element = inner;
  }
}

/** @param {Event} event */
function workedElement(event) {
  collectMarks();
  const element = /** @type {Element} */ (event.composedPath()[0]);
  return (shadowOf(element) && focusedElement()) || element;
}

/** @type {Record<string, (event: any) => void>} */
const WATCHERS = {
  pointerdown(event) {
    if (event.button !== 2) reportDeed("press", pressedElement(event));
  },
  dblclick: (event) => reportDeed("double", pressedElement(event)),
  pointerup() {
    const selection = getSelection();
    const text = tidyText(selection?.toString());
    const place = selection?.anchorNode;
    if (!place || !text || text.length > LONGEST_MARK || focusedElement()?.matches(":read-write")) return;
    reportDeed("mark", isElementNode(place) ? place : drawnParent(place), text);
  },
  click(event) {
    if (event.pointerType !== "" || event.detail !== 0) return;
    const [element, focused] = [workedElement(event), focusedElement()];
    if (!element.matches(ANY_PRESSABLE)) return;
    if (isEntering && focused?.matches(ANY_FIELD)) reportDeed("send", element);
    else if (!isEntering && element === focused) reportDeed("press", element);
  },
  focus(event) {
    if (event.target !== window && focusedElement()?.matches(ANY_FIELD))
      reportDeed("focus", focusedElement());
  },
  keydown(event) {
    isEntering = event.key === "Enter";
    const element = workedElement(event);
    if (!IDLE_KEYS.has(event.key) && element.matches(ANY_FIELD)) workedFields.add(element);
    const breaksLine = element.localName === "textarea" || isEditor(element);
    if (event.key !== "Enter" || event.isComposing || event.repeat || breaksLine) return;
    reportDeed(element.matches(ANY_PRESSABLE) && !element.matches(ANY_FIELD) ? "press" : "enter", element);
  },
  paste: (event) => void workedFields.add(workedElement(event)),
  input(event) {
    const element = workedElement(event);
    workedFields.add(element);
    // A choice may send its form at once.
    if (!element.matches(":read-write")) reportDeed("look");
  },
};

/** @param {Event} event */
function watch(event) {
  if (event.isTrusted) WATCHERS[event.type]?.(event);
}

function keepWatching() {
  // `document.open()` drops every listener, and adding one twice does nothing.
  for (const type in WATCHERS) addEventListener(type, watch, { capture: true, passive: true });
  const began = performance.now();
  try {
    if (document.readyState !== "loading" && !document.hidden && innerWidth > 1) reportDeed("look");
  } finally {
    setTimeout(keepWatching, Math.max(SHORTEST_PAUSE, REST_PER_LOOK * (performance.now() - began)));
  }
}

addEventListener("DOMContentLoaded", () => reportDeed("look"));
keepWatching();
