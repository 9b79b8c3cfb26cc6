// The observation of one frame, and whether a target still is what it was observed to be.

/**
 * @typedef {{ role: string, name: string, record: Element | null, recordText: string }} Impression
 * @type {WeakMap<Node, Impression>}
 */
const impressions = new WeakMap();

const TICKING_TIME =
  /\d{1,2}:\d\d(:\d\d)?|\b(\d+|an?|a few) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?)\b( ago)?|just now/gi;

/** @param {{ words?: string[], everything?: boolean }} [look] */
function observe(look = {}) {
  return inOnePass(() => {
    const budget = new Budget(look);
    const walk = new Walk(budget);
    /** @type {Place} */
    const place = { layer: null, clip: null, headers: [] };
    const page = new Block(place, budget);
    const body = document.body ?? document.documentElement;
    if (body) walk.visit(body, page, place);
    page.endLine();
    let tree = groupChoices(page.found, null);
    const all = everySeen(tree);
    if (walk.floats || walk.backdrops.length > 0 || all.some(({ facts }) => facts.role === "dialog")) {
      tree = resolveLayers(tree, markCovered(all, walk.backdrops), false);
      markCovered(everySeen(tree), []);
    }
    const { width, height } = screenOf(window);
    return {
      nodes: listNodes(tree),
      omitted: budget.omitted,
      busy: walk.busy,
      title: document.title,
      language: document.documentElement?.getAttribute("lang") ?? "",
      viewport: { x: 0, y: 0, width, height },
    };
  });
}

/** Flattens the tree, and remembers what each thing that can be acted on looked like. @param {Seen[]} tree */
function listNodes(tree) {
  /** @type {Record<string, unknown>[]} */
  const nodes = [];
  /** @param {Seen} seen @param {number | undefined} parent @param {Element | null} record */
  const list = (seen, parent, record) => {
    const { source, facts, box } = seen;
    /** @type {Record<string, unknown>} */
    const node = { target: idOf(source) };
    if (parent !== undefined) node.parent = parent;
    for (const property in facts) {
      const value = facts[property];
      const isStated =
        value === false
          ? property === "checked" || property === "expanded"
          : Array.isArray(value)
            ? value.length
            : value;
      if (isStated) node[property] = typeof value === "string" ? value.toWellFormed() : value;
    }
    node.rect = {
      x: Math.round(box.x),
      y: Math.round(box.y),
      width: Math.round(box.width),
      height: Math.round(box.height),
    };
    const index = nodes.push(node) - 1;
    if (isElementNode(source)) {
      if (facts.role === "row" || facts.role === "list_item") record = source;
      if (facts.concealed) impressions.delete(source);
      else if (isSeenControl(seen) || facts.role === "cell" || record === source) {
        impressions.set(source, {
          role: facts.role,
          name: facts.name,
          record,
          recordText: recordText(record, facts.role),
        });
      }
    }
    for (const child of seen.children) list(child, index, record);
  };
  for (const seen of tree) list(seen, undefined, null);
  return nodes;
}

/** @type {(record: Element) => string} */
const wholeRecordText = oncePerPass((record) => record.textContent ?? "");

/** @type {(record: Element) => string} */
const leadingRecordText = oncePerPass(
  (record) => [...record.children].map((part) => part.textContent?.trim()).find(Boolean) ?? "",
);

/** Filling in a row changes its totals and messages, so a field goes by the row's first words alone. @param {Element | null} record @param {string} role */
function recordText(record, role) {
  if (!record) return "";
  return FIELD_ROLES.has(role) || role === "cell" ? leadingRecordText(record) : wholeRecordText(record);
}

/** @param {number} id */
function isAsObserved(id) {
  const element = elementOf(id);
  if (!element) return false;
  const before = impressions.get(element);
  if (!before) return true;
  /** @param {string} one @param {string} other */
  const isSame = (one, other) =>
    one === other || one.replace(TICKING_TIME, "") === other.replace(TICKING_TIME, "");
  return inOnePass(() => {
    if (
      before.record &&
      !(
        drawnContains(before.record, element) &&
        isSame(before.recordText, recordText(before.record, before.role))
      )
    )
      return false;
    return before.record === element || isSame(before.name, nameInRole(element, before.role));
  });
}
