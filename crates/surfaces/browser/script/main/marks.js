// Runs in the page's own world. Notes what the observer's world cannot see for itself (shadow roots,
// and listeners for clicks and typing) and hands the nodes over when asked.
(() => {
  const CLICKS = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
  const TYPING = new Set(["input", "keyup", "keydown"]);
  const { addEventListener } = EventTarget.prototype;
  const { highlights } = CSS;
  const { Highlight, StaticRange, Element } = window;
  const { apply } = Reflect;
  /** @type {WeakSet<Node>} */
  const known = new WeakSet();
  /** @type {WeakRef<Node>[]} */
  let unsent = [];

  /** @param {Node} node */
  const note = (node) => {
    if (known.has(node)) return;
    known.add(node);
    unsent.push(new WeakRef(node));
  };

  /** A text box is noted for typing, and anything else for clicks. @param {Element} element @param {string} type */
  const noteListener = (element, type) => {
    if ((element.localName === "input" ? TYPING : CLICKS).has(type)) note(element);
  };

  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(original, host, options) {
      const root = apply(original, host, options);
      note(root);
      return root;
    },
  });

  EventTarget.prototype.addEventListener = new Proxy(addEventListener, {
    apply(original, target, parameters) {
      if (target instanceof Element) noteListener(target, parameters[0]);
      return apply(original, target, parameters);
    },
  });

  for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of [...CLICKS, ...TYPING]) {
      const property = Object.getOwnPropertyDescriptor(prototype, `on${type}`);
      if (!property?.set) continue;
      const set = new Proxy(property.set, {
        apply(original, element, parameters) {
          apply(original, element, parameters);
          if (parameters[0]) noteListener(element, type);
        },
      });
      Object.defineProperty(prototype, `on${type}`, { ...property, set });
    }
  }

  // Events hide the nodes of a closed root from listeners outside it, but a highlight does not. The
  // asker takes it out again at once. `performance` keeps its listeners through `document.open()`.
  addEventListener.call(performance, "steadyhand-marks", () => {
    if (unsent.length === 0) return;
    const marks = new Highlight();
    for (const node of unsent.flatMap((reference) => reference.deref() ?? [])) {
      marks.add(new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 }));
    }
    unsent = [];
    highlights.set("steadyhand-marks", marks);
  });
})();
