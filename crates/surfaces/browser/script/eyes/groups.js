// Structure that a person sees although no markup declares it.

/** @param {Seen[]} nodes @param {(seen: Seen) => boolean} test @returns {boolean} */
function someSeen(nodes, test) {
  return nodes.some((seen) => test(seen) || someSeen(seen.children, test));
}

/** @param {Seen} seen */
function isSeenControl({ facts }) {
  return PRESSABLE_ROLES.has(facts.role) || FIELD_ROLES.has(facts.role);
}

/** Takes plain text out, keeping the links in it. @param {Seen[]} nodes @returns {Seen[]} */
function withoutPlainText(nodes) {
  return nodes.flatMap((seen) => (seen.facts.role === "text" ? withoutPlainText(seen.children) : seen));
}

/**
 * What an element with no role is, going by what was found in it.
 * @param {Element} element @param {Seen[]} found @returns {Facts | null}
 */
function impliedContainer(element, found) {
  const [first] = found;
  if (!first || found.length < 2 || element.matches("body,main,[role=main],html,tbody,slot")) return null;
  if (isRecord(element, found)) return { role: "list_item", name: drawnText(element) };
  const titled =
    first.facts.role === "heading" &&
    !found.some((seen, index) => index > 0 && seen.facts.role === "heading");
  if (titled && /** @type {Element} */ (first.source).localName !== "h1")
    return { role: "group", name: first.facts.name };
  if (first.facts.role === "text" && drawnClosest(elementOf(idOf(first.source)), "label")) {
    const fields = found.filter(({ facts }) => FIELD_ROLES.has(facts.role));
    const name = withoutMarks(first.facts.name);
    if (fields.length > 1 && fields.length < 7 && fields.every(({ facts }) => facts.name !== name))
      return { role: "group", name };
  }
  const name = element.localName === "section" || element.localName === "article" ? ariaName(element) : "";
  return name ? { role: "group", name } : null;
}

/** One of several like cards or lines, each with its own words and something to press. @param {Element} element @param {Seen[]} found */
function isRecord(element, found) {
  /** @param {Element | null} other */
  const isAlike = (other) =>
    other?.localName === element.localName &&
    other.classList[0] === element.classList[0] &&
    other.childElementCount === element.childElementCount &&
    other.querySelector(`${ANY_PRESSABLE},[onclick]`)?.localName ===
      element.querySelector(`${ANY_PRESSABLE},[onclick]`)?.localName;
  if (
    found.length > 20 ||
    !found.every(
      ({ facts }) =>
        PRESSABLE_ROLES.has(facts.role) || /^(text|heading|image|checkbox|message)$/.test(facts.role),
    )
  )
    return false;
  if (!someSeen(found, ({ facts }) => PRESSABLE_ROLES.has(facts.role))) return false;
  if (!found.some(({ facts }) => facts.role === "text" || facts.role === "heading")) return false;
  return isAlike(element.nextElementSibling) || isAlike(element.previousElementSibling);
}

/** Puts each set of radios or like-named tick boxes that has no group of its own into one. @param {Seen[]} nodes @param {Facts | null} holder @returns {Seen[]} */
function groupChoices(nodes, holder) {
  const sets = Map.groupBy(
    nodes,
    ({ facts }) => ((facts.role === "radio" || facts.role === "checkbox") && facts.field) || null,
  );
  sets.delete(null);
  for (const members of sets.values()) {
    const [first, last] = [members[0], members.at(-1)];
    if (!first || !last || first === last) continue;
    const [start, end] = [nodes.indexOf(first), nodes.indexOf(last) + 1];
    const stretch = nodes.slice(start, end);
    if (stretch.some((seen) => FIELD_ROLES.has(seen.facts.role) && !members.includes(seen))) continue;
    const isAlone =
      holder?.role === "group" &&
      !nodes.some((seen) => FIELD_ROLES.has(seen.facts.role) && !members.includes(seen));
    if (isAlone && holder.name) continue;
    const field = /** @type {Element} */ (first.source);
    const label = labelsOf(field)[0];
    const before = nodes[start - 1];
    const lead = label && (label.contains(field) || label.nextElementSibling === field) ? label : field;
    const caption = captionBefore(lead) || (before?.facts.role === "heading" ? before.facts.name : "");
    const name = withoutMarks(caption) === first.facts.name ? "" : withoutMarks(caption);
    if (isAlone) {
      holder.name = name;
      continue;
    }
    const facts = {
      role: "group",
      name,
      aliases: distinctAliases(name, identifierAliases(field).slice(0, 1)),
      required: caption.includes("*"),
    };
    const box = new DOMRect(
      first.box.x,
      first.box.y,
      Math.max(last.box.right - first.box.x, first.box.width),
      last.box.bottom - first.box.y,
    );
    nodes = nodes.toSpliced(start, end - start, {
      source: groupToken(field),
      facts,
      box,
      children: stretch,
      layer: first.layer,
    });
  }
  return nodes;
}

/** @type {WeakMap<Element, Node>} */
const groupTokens = new WeakMap();

/** A group with no element still needs a lasting target of its own. @param {Element} firstMember */
function groupToken(firstMember) {
  let token = groupTokens.get(firstMember);
  if (!token) groupTokens.set(firstMember, (token = new Comment()));
  return token;
}

/** Of a closed menu or section, keeps what was asked for and the way to it. @param {Seen[]} nodes @param {Budget} budget @param {boolean} withText @returns {Seen[]} */
function keepAskedFor(nodes, budget, withText) {
  const kept = nodes.filter((seen) => {
    const { facts } = seen;
    seen.children = keepAskedFor(seen.children, budget, withText);
    facts.concealed = true;
    const words = [facts.name, .../** @type {string[]} */ (facts.aliases ?? [])];
    if (
      (isSeenControl(seen) || (withText && facts.role !== "message")) &&
      words.some((word) => budget.mentions(word))
    )
      return true;
    if (!withText && /^(text|list_item|cell|message)$/.test(facts.role)) facts.name = "";
    return seen.children.length > 0 && facts.role !== "frame";
  });
  return nodes.filter(
    (seen, index) =>
      kept.includes(seen) || (seen.facts.expanded === false && kept.includes(nodes[index + 1] ?? seen)),
  );
}

/** What a closed menu, tab or section is, named after what opens it. @param {Element} element @returns {Facts} */
function concealedContainer(element) {
  const id = CSS.escape(element.getAttribute("id") ?? "");
  const opener =
    (id &&
      scopeOf(element).querySelector(`[aria-controls~="${id}"],[href="#${id}"],[popovertarget="${id}"]`)) ||
    element.closest("details")?.querySelector("summary") ||
    element.previousElementSibling;
  const isSection =
    element.matches("[role=tabpanel],[role=region],details > *") || element.querySelector(ANY_FIELD) !== null;
  const name = opener && isBrief(opener, LONGEST_CAPTION) && isSeen(opener) ? pressableName(opener) : "";
  return {
    role: declaredRole(element) === "dialog" ? "dialog" : isSection ? "group" : "menu",
    name: name || ariaName(element),
    concealed: true,
  };
}
