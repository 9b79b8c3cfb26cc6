// Native form controls: what they hold, and the steps of filling one that need the page.

const TYPED_KINDS = ["text", "search", "email", "url", "tel", "password", "number"];
/** The browser draws these in the user's locale, and takes one fixed spelling from a script. */
const PICKED_KINDS = ["date", "time", "datetime-local", "month", "week", "color"];

/** The field that text is about to be typed into. Text that would land elsewhere is dropped. */
let expectedField = /** @type {Element | null} */ (null);
/** The list whose choice the last key press changed. */
let lastChanged = /** @type {Element | null} */ (null);

/** @param {number} id */
function control(id) {
  return /** @type {HTMLInputElement} */ (elementOf(id));
}

/** @param {Element} element */
function hasFocus(element) {
  return element.matches(":focus-within");
}

/** @param {Element} element */
function familyOf(element) {
  if (element instanceof HTMLSelectElement) return "list";
  const type = element instanceof HTMLInputElement ? element.type : "";
  if (type === "file") return "file";
  if (type === "radio" || /radio$/.test(element.role ?? "")) return "radio";
  if (type === "checkbox" || element.matches("[aria-checked],[aria-pressed]")) return "checkbox";
  if (PICKED_KINDS.includes(type)) return "picked";
  const suggests = element.matches("[role=combobox],[aria-autocomplete=list],[aria-autocomplete=both]");
  return !suggests && (TYPED_KINDS.includes(type) || element instanceof HTMLTextAreaElement)
    ? "typed"
    : "other";
}

/**
 * What it holds, a password included. `null` once it has left the page.
 * @param {number} id
 * @returns {string | null}
 */
function contentOf(id) {
  const element = elementOf(id);
  if (!element?.isConnected) return null;
  const input = /** @type {HTMLInputElement} */ (element);
  switch (familyOf(element)) {
    case "typed":
    case "picked":
      return input.value;
    case "radio":
    case "checkbox": {
      const native = element instanceof HTMLInputElement;
      return (native ? input.checked : (element.ariaChecked ?? element.ariaPressed) === "true")
        ? "yes"
        : "no";
    }
    case "file":
      return Array.from(input.files ?? [], (file) => file.name).join(", ");
    case "list":
      return Array.from(
        /** @type {HTMLSelectElement} */ (element).selectedOptions,
        (option) => option.label,
      ).join(", ");
    default:
      return valueOf(element);
  }
}

/**
 * @param {number} id
 * @param {boolean} observed It must still be what it was when observed.
 */
function inspectField(id, observed) {
  const element = control(id);
  if (!element || (observed && !isAsObserved(id))) return null;
  const options =
    element instanceof HTMLSelectElement ? [.../** @type {HTMLSelectElement} */ (element).options] : [];
  const offered = options.filter((option) => !option.matches(":disabled") && !option.hidden);
  const family = familyOf(element);
  return {
    family: family === "list" && surfaceOf(element) !== element ? "other" : family,
    kind: element.localName === "input" ? element.type : "",
    content: contentOf(id),
    language: document.documentElement.lang ?? "",
    readOnly: element.readOnly === true || element.ariaReadOnly === "true",
    multiple: options.length ? element.multiple : element.localName === "textarea",
    suggests: !!element.list,
    choices: offered.map((option) => [option.label, option.index]),
    blank: offered.findIndex((option) => !option.value || !option.label),
  };
}

/** @param {number} id */
function takeFocus(id) {
  const element = control(id);
  element.focus?.({ preventScroll: true });
  return hasFocus(element);
}

/**
 * Focuses it with its old text selected.
 * @param {number} id
 */
function beginTyping(id) {
  if (!takeFocus(id)) return false;
  expectedField = control(id);
  control(id).select();
  guardTyping();
  return true;
}

/**
 * Inspects a field and, if it is a plain box within reach, readies it for typing in the same call.
 * @param {number} id
 * @param {boolean} mayType
 */
function openField(id, mayType) {
  const field = inspectField(id, true);
  if (!mayType || field?.family !== "typed" || field.readOnly) return field;
  const aimed = aim(id, { offset: null, observed: false, centre: false, intent: "fill" });
  const isReady = typeof aimed === "object" && "spot" in aimed && beginTyping(id);
  return { ...field, ready: isReady ? aimed.spot : null };
}

/** @param {number} id */
function leaveField(id) {
  expectedField = null;
  control(id)?.blur?.();
}

/** @param {Event} event */
function checkTyping(event) {
  if (!expectedField || hasFocus(expectedField)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Safe to repeat, and repeated because `document.open()` drops every listener. */
function guardTyping() {
  addEventListener("beforeinput", checkTyping, true);
}

/** @param {Element} element */
function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * @param {number} id
 * @param {string} value
 */
function assignValue(id, value) {
  takeFocus(id);
  control(id).value = value;
  announceChange(control(id));
}

/**
 * Quietly selects the choice's neighbour, so that one real key press makes the change.
 * @param {number} id
 * @param {number} index
 * @returns {string | null} The key to press.
 */
function approachChoice(id, index) {
  const list = /** @type {HTMLSelectElement} */ (elementOf(id));
  const usable = (/** @type {number} */ at) =>
    list.options[at] &&
    !list.options[at].matches(":disabled") &&
    getComputedStyle(list.options[at]).display !== "none";
  const from = [index - 1, index + 1].find(usable);
  const plain = !list.multiple && getComputedStyle(list).appearance !== "base-select";
  if (from === undefined || !usable(index) || !plain || !takeFocus(id)) return null;
  list.selectedIndex = from;
  lastChanged = null;
  list.addEventListener("input", () => (lastChanged = list), { once: true, capture: true });
  return from < index ? "ArrowDown" : "ArrowUp";
}

/**
 * Selects exactly these choices.
 * @param {number} id
 * @param {number[]} indexes
 * @param {boolean} onlyIfUnmoved Leave it alone if the key press changed it, whatever the page did next.
 */
function assignChoices(id, indexes, onlyIfUnmoved) {
  const list = /** @type {HTMLSelectElement} */ (elementOf(id));
  if (!list?.isConnected || (onlyIfUnmoved && lastChanged === list)) return;
  takeFocus(id);
  for (const option of list.options) option.selected = indexes.includes(option.index);
  announceChange(list);
}

function holdsCaret() {
  return document.hasFocus() && !focusedElement()?.matches("iframe,frame");
}

/** Where typed text would go now. Moves on from a full one-character box, as some pages leave to the user. */
function caretPlace() {
  const field = /** @type {HTMLInputElement | null} */ (focusedElement());
  const isBox = (/** @type {HTMLInputElement | null | undefined} */ input) => input?.maxLength === 1;
  if (field && isBox(field) && field.value && field.selectionStart === field.selectionEnd) {
    const inputs = [.../** @type {Document} */ (field.getRootNode()).querySelectorAll("input")];
    const next = inputs[inputs.indexOf(field) + 1];
    if (isBox(next)) next.focus();
  }
  return { multiline: field instanceof HTMLTextAreaElement || field?.isContentEditable === true };
}

guardTyping();
