// Builds elements. A string only ever becomes a text node or an attribute's value.

/** @param {Child[]} children @returns {(Node | string)[]} */
const nodesOf = (children) =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return nodesOf(child);
    return child instanceof Node ? [child] : child || child === 0 ? [String(child)] : [];
  });

/** @template {Element} E @param {E} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/** @template {Element} E @param {E} element @param {Model | string} attributes @param {Child[]} children */
function build(element, attributes, children) {
  const all = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(all)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Model | string} attributes A string is the class. Names that begin with `on` are listeners.
 * @param {Child[]} children
 */
export const h = (tag, attributes = "", ...children) =>
  build(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Model | string} attributes @param {Child[]} children */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

let lastId = 0;
export const newId = () => `e${++lastId}`;

/**
 * A place that is drawn again only when its data has changed, and that keeps the keyboard's place.
 * @template T @param {(data: T) => Child} draw
 */
export function slot(draw, element = /** @type {HTMLElement} */ (h("div", "slot"))) {
  let shown = "";
  /** @param {Element} control */
  const nameOf = (control) =>
    control instanceof HTMLSelectElement
      ? control.labels[0]?.textContent
      : (control.getAttribute("href") ?? control.textContent);
  return Object.assign(element, {
    /** @param {T} data */
    show(data) {
      const text = JSON.stringify([data]);
      if (text === shown) return;
      shown = text;
      const focused = element.contains(document.activeElement) && document.activeElement;
      fill(element, draw(data));
      if (!focused) return;
      const controls = /** @type {NodeListOf<HTMLElement>} */ (
        element.querySelectorAll("a, button, select, summary")
      );
      [...controls].find((control) => nameOf(control) === nameOf(focused))?.focus({ preventScroll: true });
    },
  });
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Runs `work` now, or once more after the run in hand, so that answers never arrive out of order.
 * @param {() => Promise<unknown>} work @param {number} rest Milliseconds between two runs.
 */
export function inTurn(work, rest) {
  let isWanted = false;
  let isBusy = false;
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
        await pause(rest);
      }
    } finally {
      isBusy = false;
    }
  };
}
