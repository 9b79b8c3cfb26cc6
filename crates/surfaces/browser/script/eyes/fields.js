// What a field holds, and what stands in for one that is hidden.

const MOST_OPTIONS = 300;
const LIST_OPENER = "[role=combobox],[aria-haspopup],[aria-expanded]";

/** Inputs that were ever seen as passwords, since a Show button changes the type. @type {WeakSet<Node>} */
const passwordInputs = new WeakSet();

/** @param {Element} field */
function isPasswordInput(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  if (
    field.type === "password" ||
    (field.type === "text" && /(current|new)-password/.test(field.autocomplete))
  ) {
    passwordInputs.add(field);
  }
  return passwordInputs.has(field);
}

/** The custom widget that is drawn in place of a hidden native list. @type {(select: HTMLSelectElement) => Element | null} */
const standInOf = oncePerPass((select) => {
  const { showing, box } = sightOf(select);
  if (showing === "shown" && box.width > 2 && box.height > 2) return null;
  const around = select.parentElement?.closest("[role=combobox],[role=listbox]");
  if (around) return isSeen(around) ? around : null;
  const chosen = tidyText(select.selectedOptions[0]?.label);
  const beside = [select.nextElementSibling, select.previousElementSibling].filter((other) => other !== null);
  const widget = beside.find((other) => {
    if (other.matches("label,select,input") || other.querySelector("label,select") || !isSeen(other))
      return false;
    if (other.matches(LIST_OPENER) || other.querySelector(LIST_OPENER)) return true;
    return showing !== "veiled" && chosen !== "" && drawnText(other).startsWith(chosen);
  });
  return widget ?? null;
});

/** @param {Element} element */
function isStandIn(element) {
  const [before, after] = [element.previousElementSibling, element.nextElementSibling];
  return (
    (before instanceof HTMLSelectElement && standInOf(before) === element) ||
    (after instanceof HTMLSelectElement && standInOf(after) === element)
  );
}

/** The hidden native list inside the widget that stands in for it. @param {Element} element */
function wrappedList(element) {
  const select = /combobox|listbox/.test(element.getAttribute("role") ?? "")
    ? element.querySelector("select")
    : null;
  return select && standInOf(select) === element ? select : null;
}

/** The part of a widget that opens its list. @param {Element} widget */
function openerIn(widget) {
  return widget.matches(LIST_OPENER) ? widget : (widget.querySelector(LIST_OPENER) ?? widget);
}

/** The visible thing to click for an element. @param {Element} element @returns {Element} */
function surfaceOf(element) {
  return inOnePass(() => {
    if (element instanceof HTMLSelectElement) return standInOf(element) ?? element;
    if (!(element instanceof HTMLInputElement)) return element;
    const { showing, box, style } = sightOf(element);
    const sized = box.width > 4 && box.height > 4;
    if (showing === "tucked" && element.type === "range") return drawnParent(element) ?? element;
    if (showing === "shown" && sized && style.pointerEvents !== "none") return element;
    const role = declaredRole(element);
    const parent = drawnParent(element);
    if (role === "combobox" || role === "select")
      return showing !== "gone" && parent ? seenAround(parent) : element;
    if (role !== "checkbox" && role !== "radio" && role !== "file") return element;
    const label = labelsOf(element).find(isSeen);
    if (label || (showing === "veiled" && sized)) return label ?? element;
    // Among several hidden file inputs, only pressing a button tells which one it opens.
    if (role === "file" && (parent?.querySelectorAll(":scope > input[type=file]").length ?? 0) > 1)
      return element;
    const beside = [element.nextElementSibling, element.previousElementSibling].filter(
      (other) => other !== null,
    );
    const opener = beside.find(
      (other) => isSeen(other) && (other.matches(ANY_PRESSABLE) || isClickable(other)),
    );
    if (opener && (role === "file" || !opener.matches(ANY_PRESSABLE))) return opener;
    const alone =
      parent && parent.querySelectorAll(ANY_FIELD).length === 1 && isSeen(parent) && isBrief(parent, 200);
    return alone && (role === "file" || showsHand(parent) || hasClickHandler(parent)) ? parent : element;
  });
}

/** @param {Element} element @returns {Element} */
function seenAround(element) {
  const parent = drawnParent(element);
  return sightOf(element).box.width > 20 || !parent ? element : seenAround(parent);
}

/** Whether a field that is not itself drawn can still be operated. @param {Element} element */
function isOperableUnseen(element) {
  if (element.localName !== "input" && element.localName !== "select") return false;
  const role = declaredRole(element);
  if (role === "file" || (FIELD_ROLES.has(role) && surfaceOf(element) !== element)) return true;
  const { showing, box } = sightOf(element);
  const laidOver =
    showing === "veiled" && box.width > 4 && box.height > 4 && !element.matches("[aria-hidden=true]");
  return laidOver && (role === "checkbox" || role === "radio" || role === "select" || role === "slider");
}

/** @param {Element} element @returns {boolean | undefined} */
function checkedState(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) return element.checked;
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  return state === null ? undefined : state === "true";
}

/** The options of an ARIA list, open or not. @param {Element} field */
function declaredOptions(field) {
  const lists = [field, ...referredTo(field, "aria-controls"), ...referredTo(field, "aria-owns")];
  return lists.flatMap((list) => drawnQuery(list, "[role=option]"));
}

/** @param {Element} option */
function optionLabel(option) {
  return (isSeen(option) && drawnText(option)) || tidyText(option.textContent) || ariaName(option);
}

/** What a field shows. A password shows bullets. @param {Element} element @returns {string} */
// biome-ignore lint/suspicious/noShadowRestrictedNames: the scripts run inside one function, so no global is replaced.
function valueOf(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidyText(option.label)).join(", ");
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLInputElement) {
    if (isPasswordInput(element)) return "•".repeat(element.value.length);
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    if (element.type === "checkbox" || element.type === "radio") return "";
    return (
      element.value ||
      inOnePass(() =>
        /combobox|select/.test(declaredRole(element)) ? chipsOf(element).map(chipText).join(", ") : "",
      )
    );
  }
  if (isEditor(element)) return editorText(element);
  const stated = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (stated !== null) return stated;
  return inOnePass(() => {
    const role = declaredRole(element);
    if (role === "slider") return sliderReadout(element);
    if (role === "checkbox" || role === "radio") return "";
    if (element.getAttribute("role") === "listbox") {
      return drawnQuery(element, "[role=option][aria-selected=true]").map(optionLabel).join(", ");
    }
    const text = drawnText(element, { without: (inner) => inner.matches("[role=listbox],label") });
    return role === "select" ? text.replace(/\s*[▾▼▴▲⌄×]\s*/g, " ").trim() : text;
  });
}

/** The hidden input beside a look-up, which holds the id of what was picked. @param {Element} input */
function hiddenCompanion(input) {
  const beside = [
    input.nextElementSibling,
    input.previousElementSibling,
    input.closest("label")?.nextElementSibling,
  ];
  const parent = input.parentElement;
  if (parent && !parent.matches("form,body") && parent.querySelectorAll(ANY_FIELD).length <= 1)
    beside.push(...parent.children);
  return /** @type {HTMLInputElement | undefined} */ (
    beside.find((other) => other?.matches("input[type=hidden]"))
  );
}

/** The frame that a person takes for the field, where the text box inside it has none. @param {Element} input */
function frameAround(input) {
  let at = /** @type {Element | null} */ (input);
  for (
    let depth = 0;
    at && depth < 7 && !at.matches("td,form,fieldset,body");
    depth++, at = drawnParent(at)
  ) {
    if (at !== input && [...at.querySelectorAll(ANY_FIELD)].filter(isSeen).some((other) => other !== input))
      break;
    const { borderBottomWidth, cursor } = sightOf(at).style;
    if (parseFloat(borderBottomWidth) > 0) return at === input ? null : at;
    // Where a decoration draws the frame, the pointer still shows how far the field reaches.
    if (at !== input && cursor === "text" && sightOf(drawnParent(at) ?? at).style.cursor !== "text")
      return at;
  }
  return null;
}

/** @param {Element} input */
function takesTags(input) {
  const frame = frameAround(input);
  const parts = frame ? [input, frame, frame.parentElement ?? frame] : [];
  return parts.some((part) => /\b(multi|multiple|tags?|tagsinput|chips?|tokens?)\b/.test(markupWords(part)));
}

/** What has been chosen, drawn in the field's frame ahead of its text box or over it. @param {Element} input */
function chipsOf(input) {
  const frame = frameAround(input);
  return (frame ? drawnQuery(frame, "*") : []).filter(
    (part) =>
      hasOwnWords(part) &&
      isSeen(part) &&
      (part.compareDocumentPosition(input) === Node.DOCUMENT_POSITION_FOLLOWING ||
        boxesMeet(sightOf(part).box, sightOf(input).box)) &&
      !part.closest("label,legend") &&
      sightOf(part).box.top < sightOf(frame ?? input).box.bottom &&
      !isLigature(part) &&
      !/placeholder|prefix|addon/.test(markupWords(part)),
  );
}

/** @param {Element} chip */
function chipText(chip) {
  return drawnText(chip, {
    without: (inner) => !HAS_WORD.test(inner.textContent ?? "") || inner.matches(ANY_PRESSABLE),
  });
}

/** The figure shown beside a slider that does not state its value. @param {Element} knob */
function sliderReadout(knob) {
  const beside = [knob.parentElement?.nextElementSibling, knob.parentElement?.previousElementSibling];
  const texts = beside.map((other) => {
    if (!other || !isBrief(other, LONGEST_CAPTION)) return "";
    return (
      (other instanceof HTMLInputElement ? other : other.querySelector("input"))?.value ?? drawnText(other)
    );
  });
  return texts.map((text) => /-?\d+(\.\d+)?/.exec(text.replace(/,(?=\d{3})/g, ""))?.[0]).find(Boolean) ?? "";
}

/** One line for each paragraph. @param {Element} editor */
function editorText(editor) {
  const lines = /** @type {HTMLElement} */ (editor).innerText
    .replace(/\u00a0/g, " ")
    .replace(/[\u200b\ufeff]/g, "");
  return (editor.querySelector("p") ? lines.replace(/\n\n/g, "\n") : lines).trim();
}

/** @param {Element} field */
function choicesOf(field) {
  const native =
    field instanceof HTMLSelectElement ? field : field instanceof HTMLInputElement ? field.list : null;
  if (!native) return declaredOptions(field).slice(0, MOST_OPTIONS).map(optionLabel);
  const labels = [];
  for (const option of native.options) {
    if (labels.length === MOST_OPTIONS) break;
    if (!option.disabled && !option.hidden)
      labels.push(tidyText(native === field ? option.label : option.value));
  }
  return labels.filter(Boolean);
}

/** Its description, a hint written after it, and its placeholder. @param {Element} field */
function helpOf(field) {
  const help = referredTo(field, "aria-describedby").map((note) =>
    field.contains(note) ? "" : drawnText(note),
  );
  const after = field.nextElementSibling;
  if (
    after &&
    (after.localName === "small" || /help|hint|format/.test(markupWords(after))) &&
    isSeen(after)
  ) {
    help.push(drawnText(after));
  } else if (
    field.nextSibling?.nodeType === 3 &&
    /^\s*\(.{1,60}\)\s*$/s.test(field.nextSibling.nodeValue ?? "")
  ) {
    help.push(field.nextSibling.nodeValue ?? "");
  }
  return distinctAliases("", [
    ...help,
    field.getAttribute("placeholder") ?? field.getAttribute("aria-placeholder"),
  ]).join(" ");
}

/** @param {Element} field */
function looksInvalid(field) {
  const stated = field.getAttribute("aria-invalid");
  if ((stated && stated !== "false") || field.matches(":user-invalid")) return true;
  const words = markupWords(field);
  return /\b(invalid|errors?)\b/.test(words) && !/pristine|untouched/.test(words);
}

/** @param {Element} field @param {string} role */
function fieldKind(field, role) {
  if (isPasswordInput(field)) return "password";
  if (field.matches("[multiple],[aria-multiselectable=true]") || (role === "combobox" && takesTags(field)))
    return "multiple";
  if (field instanceof HTMLInputElement)
    return field.type === "text" || field.type === role ? "" : field.type;
  if (field.getAttribute("role") === "spinbutton") return "number";
  return field.localName === "textarea" || isEditor(field) ? "multiline" : "";
}
