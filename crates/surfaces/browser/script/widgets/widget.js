// What sort of widget a field is, and what changes in the page while it is being set.

/** What the page added or restyled since work on the widget began. @type {Set<Element>} */
let stirredElements = new Set();
/** Options and neighbours that were on show before then, and so are no popup. @type {Set<Node>} */
let standingElements = new Set();

const stirWatcher = new MutationObserver((records) => {
  for (const { target, addedNodes } of records) {
    if (addedNodes.length > 0) standingElements.delete(target);
    for (const node of [target, ...addedNodes])
      if (isElementNode(node) && stirredElements.size < 5000) stirredElements.add(node);
  }
});

/** Enter commits a tag or a cell. It must not go on to send the form. @param {KeyboardEvent} event */
function keepEnterFromSubmitting(event) {
  if (event.key === "Enter" && focusedElement()?.localName === "input") event.preventDefault();
}

/** Starts watching. @param {number} id */
function beginWidget(id) {
  return inOnePass(() => {
    stirredElements = new Set();
    const field = elementOf(id);
    if (!field) return null;
    const { left, top, bottom } = sightOf(surfaceOf(field)).box;
    standingElements = new Set([
      ...queryEveryRoot(ANY_OPTION).filter(
        (option) =>
          option.checkVisibility({ visibilityProperty: true }) &&
          !floatingAround(option, null) &&
          isSeen(option),
      ),
      ...[top - 15, bottom + 15].flatMap((y) => document.elementsFromPoint(left + 10, y)),
    ]);
    const attributeFilter = ["class", "style", "hidden", "open"];
    for (const root of everyRoot())
      stirWatcher.observe(root, { subtree: true, childList: true, attributeFilter });
    addEventListener("keypress", keepEnterFromSubmitting, true);
    return widgetState(id);
  });
}

function endWidget() {
  stirWatcher.disconnect();
  stirredElements = new Set();
  standingElements = new Set();
  removeEventListener("keypress", keepEnterFromSubmitting, true);
}

/** @param {Element} field */
function widgetKind(field) {
  const role = declaredRole(field);
  if (role === "slider" || (field.getAttribute("role") === "spinbutton" && !field.matches(`input,${EDITOR}`)))
    return "stepper";
  if (role === "select")
    return field.localName === "select" && surfaceOf(field) === field ? "native_list" : "list";
  if (role === "combobox") return "suggesting";
  if (role === "checkbox") return "tick";
  if (role === "textbox") return field.matches("input,textarea") ? "text" : "editor";
  return drawnClosest(field, "td,[role=gridcell],[role=cell]") === field ? "cell" : "list";
}

/** Whether the hidden input that belongs to a look-up is still empty. @param {Element} field */
function awaitsPick(field) {
  const companion = hiddenCompanion(field);
  if (companion?.value !== "") return false;
  const own = identifierWords(`${nameOf(field)} ${field.getAttribute("name")} ${field.id} id key code`);
  return (
    field.matches("[role=combobox]") ||
    identifierWords(`${companion.name} ${companion.id}`).some((word) => own.includes(word))
  );
}

/** Null once it has left the page. @param {number} id */
function widgetState(id) {
  const field = elementOf(id);
  if (!field) return null;
  return inOnePass(() => {
    const kind = widgetKind(field);
    const lists = referredTo(field, "aria-controls");
    const isTypedIn = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    const shown =
      kind === "tick"
        ? checkedState(field)
          ? "yes"
          : "no"
        : isPasswordInput(field) && isTypedIn
          ? field.value
          : valueOf(field);
    const figure = field.getAttribute("aria-valuenow") ?? shown;
    return {
      kind,
      shown,
      figure: figure.trim() === "" ? null : Number(figure),
      chosen: kind === "list" || kind === "suggesting" ? chosenLabels(field, shown) : [],
      choices:
        field instanceof HTMLSelectElement
          ? [...field.options].map((option) => (option.disabled ? "" : tidyText(option.label)))
          : [],
      multiple:
        fieldKind(field, declaredRole(field)) === "multiple" ||
        lists.some((list) => list.matches("[aria-multiselectable=true]")),
      readOnly: field.matches("[readonly],[aria-readonly=true]"),
      invalid: looksInvalid(field),
      awaitsPick: kind === "suggesting" && awaitsPick(field),
    };
  });
}

/** Bare background near a field, where a click closes its popup and does nothing else. @param {number} id */
function blankSpotNear(id) {
  return inOnePass(() => {
    const field = elementOf(id);
    if (!field) return null;
    const own = sightOf(surfaceOf(field)).box;
    for (let around = drawnParent(surfaceOf(field)); around; around = drawnParent(around)) {
      if (
        drawnClosest(around, `label,${ANY_CONTROL},[role=row]`) ||
        showsHand(around) ||
        hasClickHandler(around)
      )
        continue;
      const { box } = sightOf(around);
      if (box.height < own.height + 12) continue;
      for (const [x, y] of [
        [box.right - 3, own.top - 3],
        [box.left + 2, own.top - 3],
        [box.right - 3, box.top + 2],
      ]) {
        if (x === undefined || y === undefined || scopeOf(around).elementFromPoint(x, y) !== around) continue;
        return [idOf(around), { x: Math.round(x - box.left), y: Math.round(y - box.top) }];
      }
    }
    return null;
  });
}

/** Quietly moves a native slider next to a value, so that one real key press makes the change. @param {number} id @param {number} figure */
function approachFigure(id, figure) {
  const slider = elementOf(id);
  if (!(slider instanceof HTMLInputElement) || slider.type !== "range") return null;
  const before = slider.value;
  slider.valueAsNumber = figure;
  if (slider.valueAsNumber !== figure || slider.step === "any") {
    slider.value = before;
    return null;
  }
  slider.stepDown();
  if (slider.valueAsNumber !== figure) return "ArrowUp";
  slider.stepUp();
  return "ArrowDown";
}

/** The field through which a cell is being edited. @param {number} id */
function cellEditor(id) {
  return inOnePass(() => {
    const cell = elementOf(id);
    if (!cell) return null;
    const focused = focusedElement();
    const floats =
      focused?.matches(ANY_FIELD) &&
      floatingAround(focused, cell) &&
      boxesMeet(sightOf(focused).box, sightOf(cell).box);
    const inside = () =>
      drawnQuery(cell, ANY_FIELD).find((field) => declaredRole(field) && isSeen(surfaceOf(field)));
    const editor = isEditor(cell) ? cell : floats ? focused : inside();
    return editor ? idOf(editor) : null;
  });
}

/** Where a cell's middle is, so that its successor can be found if the grid redraws it. @param {number} id */
function cellMiddle(id) {
  const box = elementOf(id)?.getBoundingClientRect() ?? NO_BOX;
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** @param {number} id @param {[number, number]} middle */
function cellText(id, [x, y]) {
  const cell =
    elementOf(id) ?? drawnClosest(document.elementFromPoint(x, y), "td,[role=gridcell],[role=cell]");
  return cell ? valueOf(cell) : "";
}

/** What has been typed into a box or an editor, without any chips beside it. @param {number} id */
function typedText(id) {
  const box = elementOf(id);
  return box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement
    ? box.value
    : (box?.textContent ?? null);
}

/** @param {number} id */
function inputType(id) {
  const input = elementOf(id);
  return input instanceof HTMLInputElement ? input.type : "";
}
