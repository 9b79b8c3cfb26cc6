// The page as it is drawn: through shadow roots and slots, with a lasting id for each element.

/** @type {WeakMap<Node, number>} */
const idsByNode = new WeakMap();
/** @type {Map<number, WeakRef<Node>>} */
const nodesById = new Map();
const collectedIds = new FinalizationRegistry((/** @type {number} */ id) => nodesById.delete(id));
let lastIssuedId = 0;

/** @type {WeakMap<Element, ShadowRoot>} */
const rootsByHost = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const knownRoots = new Set();
/** Inputs that listen for typing, and other elements that listen for clicks. @type {WeakSet<Node>} */
const listeningElements = new WeakSet();

/** @param {Node} node An element, or the first text node of a line that has no element to itself. */
function idOf(node) {
  let id = idsByNode.get(node);
  if (id === undefined) {
    id = ++lastIssuedId;
    idsByNode.set(node, id);
    nodesById.set(id, new WeakRef(node));
    collectedIds.register(node, id);
  }
  return id;
}

/** @param {number} id @returns {Element | null} Null once it has left the page. */
function elementOf(id) {
  const node = nodesById.get(id)?.deref();
  if (!node?.isConnected) return null;
  return isElementNode(node) ? node : drawnParent(node);
}

/** Unlike `instanceof`, also right for another frame's nodes. @param {Node} node @returns {node is Element} */
function isElementNode(node) {
  return node.nodeType === 1;
}

/** Fetches what the page's own world has noted since the last time. */
function collectMarks() {
  performance.dispatchEvent(new Event("steadyhand-marks"));
  const marks = CSS.highlights.get("steadyhand-marks");
  if (!marks) return;
  CSS.highlights.delete("steadyhand-marks");
  for (const { startContainer: node } of marks) {
    if (node instanceof ShadowRoot) {
      rootsByHost.set(node.host, node);
      knownRoots.add(new WeakRef(node));
    } else listeningElements.add(node);
  }
}

/** Open or closed. @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? rootsByHost.get(element) ?? null;
}

/** The document and every shadow root in it. @returns {(Document | ShadowRoot)[]} */
function everyRoot() {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const reference of knownRoots) {
    const root = reference.deref();
    if (!root) knownRoots.delete(reference);
    else if (root.isConnected) roots.push(root);
  }
  return roots;
}

/** @param {string} selector */
function queryEveryRoot(selector) {
  return everyRoot().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** @param {Element} element @returns {Node[]} */
function drawnChildren(element) {
  if (element.localName === "slot") {
    const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

/** @param {Node} node @returns {Element | null} */
function drawnParent(node) {
  const parent = node.parentElement;
  if (!parent) return node.parentNode instanceof ShadowRoot ? node.parentNode.host : null;
  const slots = shadowOf(parent)?.querySelectorAll("slot");
  return (slots && [...slots].find((slot) => slot.assignedNodes().includes(node))) ?? parent;
}

/** The element itself or its nearest drawn ancestor that matches. @param {Element | null} element @param {string} selector */
function drawnClosest(element, selector) {
  while (element && !element.matches(selector)) element = drawnParent(element);
  return element;
}

/** @param {Element} outer @param {Node | null} inner */
function drawnContains(outer, inner) {
  while (inner && inner !== outer) inner = drawnParent(inner);
  return inner === outer;
}

/** Descendants that match, in drawn order. @param {Element} element @param {string} selector @returns {Element[]} */
function drawnQuery(element, selector) {
  return drawnChildren(element)
    .filter(isElementNode)
    .flatMap((child) => (child.matches(selector) ? [child] : []).concat(drawnQuery(child, selector)));
}

/** @param {Node} node */
function scopeOf(node) {
  const root = node.getRootNode();
  return root instanceof ShadowRoot ? root : (node.ownerDocument ?? document);
}

/** The elements that an attribute such as `aria-labelledby` names. @param {Element} element @param {string} attribute */
function referredTo(element, attribute) {
  const ids = element.getAttribute(attribute);
  return ids ? ids.split(/\s+/).flatMap((id) => scopeOf(element).getElementById(id) ?? []) : [];
}

/** The innermost element that has the focus. */
function focusedElement() {
  let element = document.activeElement;
  for (let inner; (inner = element && shadowOf(element)?.activeElement); ) element = inner;
  return element;
}
