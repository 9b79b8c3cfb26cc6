// One walk over the drawn page, which builds the tree of what is seen.

const UNWALKED_TAGS = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "head",
  "datalist",
  "defs",
  "title",
  "desc",
  "video",
  "audio",
]);
const WORDED_ROLES = new Set(["heading", "cell", "header_cell", "list_item", "message"]);

class Walk {
  busy = false;
  floats = false;
  /** @type {Element[]} */
  backdrops = [];

  /** @param {Budget} budget */
  constructor(budget) {
    this.budget = budget;
  }

  /** @param {Element} element @param {Place} place */
  inside(element, place) {
    const block = new Block(place, this.budget);
    this.children(element, block, place);
    block.endLine();
    return block.found;
  }

  /** @param {Element} element @param {Block} block @param {Place} place */
  children(element, block, place) {
    if (element.childElementCount > LONG_LIST && !hasOwnWords(element) && !shadowOf(element)) {
      this.budget.visitRecords(element, (record) => this.visit(record, block, place));
      return;
    }
    const isClosed = element.localName === "details" && !element.hasAttribute("open");
    for (const child of drawnChildren(element)) {
      if (child.nodeType === 3) {
        if (!place.mute && !isClosed) block.addText(child, element);
      } else if (isElementNode(child) && !UNWALKED_TAGS.has(child.localName)) {
        if (place.whole || !this.budget.isTight || hasOwnWords(element) || this.budget.admits(child))
          this.visit(child, block, place);
      }
    }
  }

  /** @param {Element} element @param {Block} block @param {Place} place */
  visit(element, block, place) {
    if (element.localName === "br") return block.endLine();
    if (element.localName === "map") return block.add(this.areas(element, place));
    const sight = sightOf(element);
    const isSlidAway =
      place.clip !== null &&
      sight.box.width > 0 &&
      (sight.box.left >= place.clip.right || sight.box.right <= place.clip.left);
    if (
      sight.showing !== "shown" ||
      (isSlidAway && sight.position !== "fixed" && sight.position !== "absolute")
    ) {
      if (isOperableUnseen(element) && !isSlidAway)
        block.add([this.field(element, declaredRole(element), place)]);
      else this.concealed(element, block, place);
      return;
    }
    const wrapped = wrappedList(element);
    if (wrapped) return block.add([this.field(wrapped, "select", place)]);
    if (isStandIn(element)) {
      for (const list of drawnQuery(element, "[role=listbox]").filter(isSeen))
        block.add(this.inside(list, place));
      return;
    }
    if (!unveiling) this.busy ||= signalsBusy(element);
    const role = this.roleOf(element, place);
    if (FIELD_ROLES.has(role)) return block.add([this.field(element, role, place)]);
    const within = this.enter(element, sight, role, place);
    const flows = isInSentence(element, sight);
    if (PRESSABLE_ROLES.has(role)) {
      const control = this.pressable(element, role, within);
      if (!control) return;
      const isWords = sight.display === "inline" && (role === "link" || role === "clickable") && !place.mute;
      if (isWords) block.addLink(control, rawDrawnText(element, {}));
      else block.add([control]);
    } else if (role === "image" || role === "canvas" || role === "frame") {
      if (sight.box.width < 2 || sight.box.height < 2) return;
      const picture = this.node(element, factsOf(element, role), [], within);
      if (role !== "image" || (picture.facts.name && !place.mute)) block.add([picture]);
    } else if (role) block.add(this.container(element, role, within));
    else if (isLigature(element)) return;
    else if (flows && within.layer === place.layer) this.children(element, block, within);
    else block.add(this.plain(element, within));
  }

  /** @param {Element} element @param {Place} place */
  roleOf(element, place) {
    const role = declaredRole(element);
    const isPlain = role === "" || role === "list_item" || role === "heading" || role === "list";
    if (isPlain && messageLook(element) !== null && standsAsMessage(element, place)) return "message";
    const mayBePressed =
      role === ""
        ? element.localName !== "tr"
        : role === "list_item" || role === "heading" || role === "image";
    return mayBePressed && isClickable(element) ? "clickable" : role;
  }

  /** The place inside an element. @param {Element} element @param {Sight} sight @param {string} role @param {Place} place */
  enter(element, { style, position, box, display }, role, place) {
    if (position === "fixed" || (position === "absolute" && style.zIndex !== "auto")) {
      place = { ...place, layer: element, clip: null };
      if (!unveiling && fillsScreen(box) && style.pointerEvents !== "none") this.backdrops.push(element);
    } else if (position === "absolute" && place.clip) place = { ...place, clip: null };
    if (display !== "inline" && element.firstElementChild && element !== document.body) {
      const overflow = style.overflow;
      if (overflow === "hidden" || overflow === "clip")
        place = {
          ...place,
          clip:
            element.querySelector(`${ANY_FIELD},[role=columnheader]`) && element.scrollHeight > box.height + 1
              ? null
              : box,
        };
      else if (overflow !== "visible" && place.clip) place = { ...place, clip: null };
    }
    if (role === "table") return { ...place, headers: [], clip: null };
    if (
      role === "row" ||
      role === "list_item" ||
      role === "navigation" ||
      role === "dialog" ||
      role === "message"
    ) {
      const whole = role !== "navigation" || this.budget.listed < CROWDED_PAGE_NODES;
      const isMenuBar = role === "navigation" && !element.matches("header,footer,aside,[role=banner]");
      const isData = role === "row" && !element.querySelector(TYPED_INPUT);
      return { ...place, whole, calm: place.calm || role === "message" || isMenuBar || isData };
    }
    if (role === "heading" || role === "header_cell") return { ...place, calm: true, whole: true };
    if (element.localName === "legend") return { ...place, calm: true };
    return element.localName === "label" && namesListedField(element) ? { ...place, mute: true } : place;
  }

  /** @param {Element} element @param {Facts} facts @param {Seen[]} children @param {Place} place @returns {Seen} */
  node(element, facts, children, place) {
    this.budget.listed++;
    const { box, display } = sightOf(element);
    return {
      source: element,
      facts,
      box: display === "contents" ? (children[0]?.box ?? box) : box,
      children,
      layer: place.layer,
    };
  }

  /** @param {Element} element @param {string} role @param {Place} place */
  field(element, role, place) {
    const holdsOptions = role === "select" && element.localName !== "select" && element.localName !== "input";
    const options = holdsOptions
      ? this.inside(element, { ...place, mute: true }).filter((seen) =>
          someSeen([seen], ({ facts }) => facts.role === "option"),
        )
      : [];
    const field = this.node(element, factsOf(element, role), options, place);
    field.box = sightOf(surfaceOf(element)).box;
    if (holdsOptions) {
      field.facts.scrolls = hasMoreBelow(element);
      if (isPopupOfField(element))
        field.facts = { role: "list", name: field.facts.name, scrolls: field.facts.scrolls };
    }
    return field;
  }

  /** @param {Element} element @param {string} role @param {Place} place */
  pressable(element, role, place) {
    const nests =
      role === "clickable" ||
      role === "tree_item" ||
      (element.firstElementChild && element.querySelector(ANY_CONTROL));
    const inner = nests ? this.inside(element, { ...place, mute: true, calm: true }) : [];
    const control = this.node(element, factsOf(element, role), inner, place);
    const hasRoom = control.box.width > 0 && control.box.height > 0;
    if (!hasRoom && !unveiling && !drawnQuery(element, "*").some(isSeen)) return null;
    return control;
  }

  /** The links of an image map, which have no boxes of their own. @param {Element} map @param {Place} place */
  areas(map, place) {
    const picture = [...document.images].find(
      (image) => image.useMap === `#${map.getAttribute("name")}` && isSeen(image),
    );
    if (!picture) return [];
    return [...map.querySelectorAll("area[href]")].map((area) => ({
      ...this.node(area, factsOf(area, "link"), [], place),
      box: sightOf(picture).box,
    }));
  }

  /** @param {Element} element @param {string} role @param {Place} place @returns {Seen[]} */
  container(element, role, place) {
    const facts = factsOf(element, role);
    const isLeafCell =
      (role === "cell" || role === "header_cell") && !element.firstElementChild && !shadowOf(element);
    let found = isLeafCell ? [] : this.inside(element, place);
    if (role === "message") {
      const notices = found.filter((seen) => seen.facts.role === "message");
      facts.tone = messageLook(element) || notices[0]?.facts.tone || toneInside(element);
      if (element.getAttribute("role") === "alert") facts.kind = "alert";
      if (notices.length > 0 && !found.some((seen) => seen.facts.role === "text")) {
        for (const notice of notices) notice.facts.tone ||= facts.tone;
        return found;
      }
      if (isRequiredNote(facts.name)) return found;
      found = found.flatMap(flattenLists);
    } else if (role === "header_cell" && facts.name && namesColumn(element)) {
      place.headers.push({ name: facts.name, box: sightOf(element).box });
    } else if (role === "cell" || role === "header_cell") {
      facts.column =
        element.localName === "dd" ? termOf(element) : columnAbove(place.headers, sightOf(element).box);
    }
    if (WORDED_ROLES.has(role)) {
      const lines = found.filter((seen) => seen.facts.role === "text");
      if (lines.length < 2 || (role !== "list_item" && role !== "message")) {
        found = withoutPlainText(found);
        this.budget.listed -= lines.length;
      }
    }
    if (
      found.length === 0 &&
      !(WORDED_ROLES.has(role) && facts.name) &&
      role !== "cell" &&
      role !== "header_cell"
    )
      return [];
    if (role !== "row" && !isLeafCell) facts.scrolls = hasMoreBelow(element);
    return [this.node(element, facts, groupChoices(found, facts), place)];
  }

  /** A block with no role. @param {Element} element @param {Place} place @returns {Seen[]} */
  plain(element, place) {
    const found = this.inside(element, place);
    const [only] = found;
    if (!only) return found;
    const scrolls = hasMoreBelow(element);
    if (found.length === 1 && only.source.nodeType === 3 && only.source.parentNode === element) {
      Object.assign(only, { source: element, box: sightOf(element).box }).facts.scrolls = scrolls;
      return found;
    }
    const floats = place.layer === element && !unveiling;
    const facts = floats
      ? { role: "layer", name: "" }
      : (!place.mute && impliedContainer(element, found)) || (scrolls ? { role: "group", name: "" } : null);
    this.floats ||= floats;
    return facts
      ? [this.node(element, Object.assign(facts, { scrolls }), groupChoices(found, facts), place)]
      : found;
  }

  /** Lists what was asked for inside something that is closed. @param {Element} element @param {Block} block @param {Place} place */
  concealed(element, block, place) {
    if (!this.budget.isAskedFor(element) || element.matches(ANY_FIELD)) return;
    const withText = element.matches("[role=tabpanel],details > *");
    if (!withText && !element.matches(ANY_PRESSABLE) && !element.firstElementChild && !shadowOf(element))
      return;
    const isControl = element.matches(ANY_PRESSABLE);
    const facts = isControl ? null : concealedContainer(element);
    const [memory, wasUnveiling, listed] = [passMemory, unveiling, this.budget.listed];
    [passMemory, unveiling] = [new Map(), true];
    const within = { ...place, clip: null, mute: false, whole: true };
    const all = isControl
      ? [this.node(element, factsOf(element, declaredRole(element)), [], within)]
      : this.inside(element, within);
    [passMemory, unveiling, this.budget.listed] = [memory, wasUnveiling, listed];
    const found = keepAskedFor(all, this.budget, withText);
    if (found.length > 0) block.add(facts ? [this.node(element, facts, found, place)] : found);
  }
}

/** Whether its words run on with those around it. @param {Element} element @param {Sight} sight */
function isInSentence(element, { display, style }) {
  if (display === "contents") return true;
  if (!display.startsWith("inline") || element instanceof SVGElement) return false;
  const parent = element.parentElement;
  return (parent !== null && hasOwnWords(parent)) || (display === "inline" && !hasSideRoom(style));
}

/** A coloured word in a sentence, or a badge in a row of data, is no message. @param {Element} element @param {Place} place */
function standsAsMessage(element, place) {
  if (element.matches("[role=alert]")) return true;
  if (place.calm && !element.parentElement?.closest("[role=alert],[role=status],[aria-live],[class*=toast]"))
    return false;
  const parent = element.parentElement;
  return !(
    parent &&
    sightOf(element).display.startsWith("inline") &&
    hasOwnWords(parent) &&
    !parent.querySelector(ANY_FIELD)
  );
}

/** The tone of the first coloured or marked part of a message. @param {Element} message */
function toneInside(message) {
  const parts = [...message.querySelectorAll(`:not(${ANY_PRESSABLE})`)].slice(0, 8).filter(isSeen);
  return parts.map((part) => toneOfMarkup(markupWords(part)) || toneOfColour(inkOf(part), 60)).find(Boolean);
}

/** @param {Seen} seen @returns {Seen[]} */
function flattenLists(seen) {
  return seen.facts.role === "list" || seen.facts.role === "list_item"
    ? seen.children.flatMap(flattenLists)
    : [seen];
}

/** @param {Element} label */
function namesListedField(label) {
  const field = /** @type {HTMLLabelElement} */ (label).control ?? referredTo(label, "for")[0];
  return (
    field !== undefined &&
    FIELD_ROLES.has(declaredRole(field)) &&
    (sightOf(field).showing === "shown" || isOperableUnseen(field))
  );
}

/** A list box that drops down from a field is not a second field. @param {Element} list */
function isPopupOfField(list) {
  if (list.getAttribute("role") !== "listbox") return false;
  const id = CSS.escape(list.getAttribute("id") ?? "");
  return (
    sightOf(list).position === "absolute" ||
    (id !== "" && scopeOf(list).querySelector(`[aria-controls~="${id}"],[aria-owns~="${id}"]`) !== null)
  );
}

/** @param {Element} definition */
function termOf(definition) {
  let term = definition.previousElementSibling;
  while (term?.localName === "dd") term = term.previousElementSibling;
  return term ? withoutMarks(drawnText(term)) : "";
}

/** @param {Element} element */
function hasMoreBelow(element) {
  if (element === document.scrollingElement || !/auto|scroll/.test(sightOf(element).style.overflowY))
    return false;
  return element.scrollHeight - element.clientHeight - element.scrollTop > 2;
}
