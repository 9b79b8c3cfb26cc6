// Fills in what is reported about one element.

/**
 * A node as `Node` in the core crate reads it. Defaults are left out when it is listed.
 * @typedef {{ role: string, name: string, [property: string]: unknown }} Facts
 *
 * A node with its place in the tree.
 * @typedef {{ source: Node, facts: Facts, box: DOMRect, children: Seen[], layer: Element | null }} Seen
 */

/** A form's controls can shadow its properties, so only attributes are read. @param {Element} form @param {Element} [button] */
function formDestination(form, button) {
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const method = button?.getAttribute("formmethod") ?? form.getAttribute("method");
  return {
    method: method?.toLowerCase() === "post" ? "post" : "get",
    address: action ? (URL.parse(action, document.baseURI)?.href ?? "") : document.URL,
  };
}

/** @param {Element} control */
function formAround(control) {
  return /** @type {HTMLInputElement} */ (control).form ?? drawnClosest(control, "form");
}

/** @param {Element} control @param {string} role @returns {boolean | undefined} */
function expandedState(control, role) {
  const stated = control.getAttribute("aria-expanded");
  if (stated) return stated === "true";
  if (control.localName === "summary") return control.parentElement?.hasAttribute("open");
  if (FIELD_ROLES.has(role)) return undefined;
  const popup = /** @type {HTMLButtonElement} */ (control).popoverTargetElement;
  if (popup) return popup.matches(":popover-open");
  const next = control.nextElementSibling;
  if (next?.matches("ul,div,nav,menu") && next.querySelector(ANY_PRESSABLE)) {
    const { showing, position } = sightOf(next);
    const isMenu =
      next.localName !== "div" || /menu|drop|pop/.test(markupWords(next) + next.getAttribute("role"));
    if (isMenu && (showing !== "shown" || position === "absolute")) return showing === "shown" && !unveiling;
  }
  return /true|menu|listbox/.test(control.getAttribute("aria-haspopup") ?? "") ? false : undefined;
}

/** @param {Element} control @param {Facts} facts */
function describeControl(control, facts) {
  facts.disabled = control.matches(":disabled") || control.closest("[aria-disabled=true]") !== null;
  facts.focused = control === focusNow(document);
  facts.checked = checkedState(control);
  facts.expanded = expandedState(control, facts.role);
  facts.field = control.getAttribute("name");
}

/** @type {(page: Document) => Element | null} */
const focusNow = oncePerPass(focusedElement);

/** @param {Element} field @param {Facts} facts */
function describeField(field, facts) {
  describeControl(field, facts);
  const caption = rawFieldName(field);
  const ticks = facts.role === "checkbox" || facts.role === "radio";
  if (ticks) facts.checked ??= false;
  facts.aliases = distinctAliases(facts.name, [
    field.hasAttribute("aria-label") ? withoutMarks(labelName(field)) : "",
    ticks ? cardTitle(field) : "",
    facts.role === "file" && surfaceOf(field) !== field ? withoutMarks(captionBefore(surfaceOf(field))) : "",
    field.getAttribute("placeholder"),
    field.getAttribute("title"),
    ...(facts.role === "radio"
      ? [identifierWords(field.getAttribute("value")).join(" ")]
      : identifierAliases(field)),
  ]);
  facts.help = helpOf(field);
  facts.value = valueOf(field);
  facts.kind = fieldKind(field, facts.role);
  facts.autocomplete = field.getAttribute("autocomplete");
  const { maxLength } = /** @type {HTMLInputElement} */ (field);
  if (maxLength > 0) facts.max_length = maxLength;
  if (facts.role === "select" || facts.role === "combobox") facts.options = choicesOf(field);
  facts.read_only = facts.role !== "select" && field.matches("[readonly],[aria-readonly=true]");
  facts.required =
    field.matches("[required],[aria-required=true]") || /^\*|\*[\s:]*$|\(required\)/i.test(caption);
  facts.invalid = looksInvalid(field);
  const form = formAround(field);
  if (form) ({ method: facts.method, address: facts.posts_to } = formDestination(form));
}

/** The first line of a label that goes on to describe the choice. @param {Element} field */
function cardTitle(field) {
  const title = labelsOf(field)[0]?.querySelector("strong,b,h2,h3,h4,h5,h6,div,span:not(:empty)");
  return title ? labelText(title) : "";
}

/** @param {Element} control @param {Facts} facts */
function describePressable(control, facts) {
  describeControl(control, facts);
  const shown = pressableText(control);
  const isIcon = !HAS_WORD.test(shown) || glyphWord(shown) !== "";
  const words = isIcon ? iconWords(control) : [shown, control.getAttribute("title")];
  facts.aliases = distinctAliases(facts.name, [
    ...words,
    ...(isIcon || facts.role === "button" ? identifierAliases(control) : []),
  ]);
  facts.selected = control.matches("[aria-selected=true],[aria-current]:not([aria-current=false])");
  if (control instanceof HTMLAnchorElement || control instanceof HTMLAreaElement) facts.url = control.href;
  const form = facts.role === "link" ? null : formAround(control);
  const { type } = /** @type {HTMLInputElement} */ (control);
  const submits = form !== null && (type === "submit" || type === "image");
  if (form) {
    const { method, address } = formDestination(form, control);
    facts.method = method;
    if (submits) facts.posts_to = address;
  }
  facts.kind = isIcon ? "icon" : submits ? "submit" : type === "reset" ? type : "";
}

/** @param {Element} frame */
function frameAddress(frame) {
  const { contentDocument, src } = /** @type {HTMLIFrameElement} */ (frame);
  return contentDocument?.URL ?? src;
}

/** @param {Element} element @param {string} role @returns {Facts} */
function factsOf(element, role) {
  /** @type {Facts} */
  const facts = { role, name: nameInRole(element, role) };
  if (FIELD_ROLES.has(role)) describeField(element, facts);
  else if (PRESSABLE_ROLES.has(role)) describePressable(element, facts);
  else if (role === "frame") facts.url = frameAddress(element);
  else if (element.localName === "form")
    ({ method: facts.method, address: facts.url } = formDestination(element));
  else if (role === "row" || role === "cell")
    facts.selected = element.getAttribute("aria-selected") === "true";
  return facts;
}
