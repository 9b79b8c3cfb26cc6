// What an element is called.

/** @param {Element} element @returns {Element[]} */
function labelsOf(element) {
  const labels = labelsByTarget(scopeOf(element)).get(element.getAttribute("id") ?? "") ?? [];
  const around = element.closest("label");
  const holds = around && !labels.includes(around) && (around.control ?? element) === element;
  return holds ? [...labels, around] : labels;
}

/** Unlike `labels`, this serves custom widgets too, and reads the page once. @type {(scope: Document | ShadowRoot) => Map<string, Element[]>} */
const labelsByTarget = oncePerPass((scope) =>
  Map.groupBy(scope.querySelectorAll("label[for]:not([for=''])"), (label) => label.getAttribute("for") ?? ""),
);

/** The name from `aria-labelledby` or `aria-label`. @param {Element} element @param {boolean} [isField] */
function ariaName(element, isField) {
  const labels = referredTo(element, "aria-labelledby").filter(
    (label) => !isField || !element.contains(label),
  );
  const words = labels.map(
    (label) => (isField && labelText(label)) || drawnText(label, { spoken: true }) || label.textContent,
  );
  return tidyText(words.join(" ")) || tidyText(element.getAttribute("aria-label"));
}

/** @param {Element} element */
function labelName(element) {
  const names = labelsOf(element)
    .filter((label) => !messageLook(label))
    .map((label) => labelText(label) || labelText(label, true));
  return names.find(Boolean) ?? "";
}

/** The name that markup gives a field, or the component that wraps it. @param {Element} field @returns {string} */
function statedFieldName(field) {
  const own = ariaName(field, true) || labelName(field);
  if (own) return own;
  const wrapper = field.parentElement?.closest("[role=combobox],[role=spinbutton]");
  if (wrapper) return statedFieldName(wrapper);
  const root = field.getRootNode();
  if (!(root instanceof ShadowRoot) || root.querySelectorAll(ANY_FIELD).length > 2) return "";
  return tidyText(root.host.getAttribute("label")) || statedFieldName(root.host);
}

/** With any `:` or `*` still on it. @type {(field: Element) => string} */
const rawFieldName = oncePerPass((field) => {
  if (field.localName === "body") {
    const frame = window.frameElement;
    return (frame && captionBefore(frame)) || ariaName(field) || tidyText(frame?.getAttribute("title"));
  }
  const role = declaredRole(field);
  const surface = surfaceOf(field);
  const control = field.localName === "select" && surface !== field ? openerIn(surface) : null;
  const stated = control
    ? labelName(field) || labelName(control) || ariaName(field, true)
    : statedFieldName(field);
  if (stated) return stated;
  const hint = tidyText(field.getAttribute("placeholder") || field.getAttribute("title"));
  if (role === "checkbox" || role === "radio") {
    return drawnText(field) || captionAfter(field) || hint || captionBefore(field);
  }
  if (role === "file" && surface !== field) return drawnText(surface) || captionBefore(surface);
  return captionBefore(field) || hint || sharedCaption(field);
});

/** @param {string} caption */
function withoutMarks(caption) {
  return caption.replace(/^[\s*]+|(?:[\s:：*]|\(required\))+$/gi, "");
}

/** @param {Element} control */
function pressableText(control) {
  if (control instanceof HTMLInputElement) {
    if (control.type === "image") return "";
    return tidyText(control.value) || ({ submit: "Submit", reset: "Reset" }[control.type] ?? "");
  }
  if (isLigature(control)) return "";
  return drawnText(control, { without: (inner) => inner.matches("ul,[role=group],[role=menu]") });
}

/** @param {Element} control */
function pressableName(control) {
  const stated = ariaName(control);
  if (stated) return stated;
  const shown = pressableText(control);
  if (HAS_WORD.test(shown)) return shown;
  const spoken = isLigature(control) ? "" : drawnText(control, { spoken: true });
  if (HAS_WORD.test(spoken)) return spoken;
  return (
    tidyText(control.getAttribute("alt") || control.getAttribute("title")) || labelName(control) || shown
  );
}

/** @param {Element} container */
function containerName(container) {
  const caption = container.querySelector(":scope > :is(legend,caption,summary)");
  const name = ariaName(container) || (caption && drawnText(caption, { spoken: true }));
  if (name) return withoutMarks(name);
  if (container.getAttribute("role") === "radiogroup")
    return withoutMarks(labelName(container) || captionBefore(container));
  return tidyText(container.getAttribute("title"));
}

/** @param {Element} element @param {string} role */
function nameInRole(element, role) {
  if (FIELD_ROLES.has(role)) return withoutMarks(rawFieldName(element));
  if (PRESSABLE_ROLES.has(role)) return pressableName(element);
  switch (role) {
    case "frame":
      return containerName(element) || tidyText(element.getAttribute("name"));
    case "image":
    case "canvas":
      return ariaName(element) || tidyText(element.getAttribute("alt") || element.getAttribute("title"));
    case "message":
      return drawnText(element, { without: (inner) => inner.matches(ANY_BUTTON) });
    case "list_item":
      return drawnText(element, { without: (inner) => inner.matches("ul,ol") });
    case "header_cell":
      return drawnText(element) || ariaName(element);
    case "text":
    case "heading":
    case "cell":
      return drawnText(element);
    default:
      return containerName(element);
  }
}

/** @param {Element} element */
function nameOf(element) {
  return inOnePass(() =>
    nameInRole(element, declaredRole(element) || (isClickable(element) ? "clickable" : "text")),
  );
}

/** The words of `name` and `id`, unless they look generated. @param {Element} element */
function identifierAliases(element) {
  return ["name", "id"].map((attribute) => {
    const identifier = element.getAttribute(attribute) ?? "";
    if (/[0-9a-f]{8}|^:|\d[a-z]+\d/i.test(identifier.replace(/^.*\$/, ""))) return "";
    const words = identifierWords(identifier.replace(/^.*\$/, ""));
    return words
      .filter((word, index) => word.length > 1 && !(index === 0 && /^(id|txt|ddl|chk|btn|fld)$/.test(word)))
      .join(" ");
  });
}

/** @param {string} name @param {(string | null)[]} candidates */
function distinctAliases(name, candidates) {
  const taken = new Set(["", name.toLowerCase()]);
  return candidates
    .map(tidyText)
    .filter((alias) => !taken.has(alias.toLowerCase()) && taken.add(alias.toLowerCase()));
}
