// The choices that a custom list or a suggesting box has on offer.

const ANY_OPTION = "[role=option],[role^=menuitem],[role=treeitem]";

/** @param {Element} field @param {string} shown */
function chosenLabels(field, shown) {
  if (field instanceof HTMLSelectElement) {
    return [...field.selectedOptions]
      .filter((option) => option.value)
      .map((option) => tidyText(option.label));
  }
  const chips = field instanceof HTMLInputElement ? chipsOf(field).map(chipText) : [];
  if (chips.length > 0 || declaredRole(field) === "combobox") return chips;
  const options = declaredOptions(field);
  if (options.length === 0) return shown ? shown.split(", ") : [];
  return options
    .filter((option) => option.matches("[aria-selected=true],[aria-checked=true]"))
    .map(optionLabel);
}

/** What to click to open a list: its text box if it has one, since the rest may be chips. @param {number} id */
function listOpener(id) {
  return inOnePass(() => {
    const field = elementOf(id);
    return field && idOf(typedInputIn(surfaceOf(field)) ?? field);
  });
}

/** @param {Element} field */
function ariaOptions(field) {
  const surface = surfaceOf(field);
  const owners = [field, openerIn(surface), field.closest("[role=combobox]") ?? field];
  const lists = owners.flatMap((owner) => [
    ...referredTo(owner, "aria-controls"),
    ...referredTo(owner, "aria-owns"),
  ]);
  // Some widgets mark what is already chosen as options too, drawn inside the field itself.
  const face =
    field.getAttribute("role") === "listbox" && !field.matches(LIST_OPENER) ? NO_BOX : sightOf(surface).box;
  /** @param {Element} option */
  const isOffered = (option) =>
    isSeen(option) && (!boxesMeet(face, sightOf(option).box) || floatingAround(option, field) !== null);
  const own = [...new Set([surface, ...lists].flatMap((list) => drawnQuery(list, ANY_OPTION)))].filter(
    isOffered,
  );
  if (own.length > 0) return own;
  const stirred = [...stirredElements].filter(
    (element) => element.isConnected && !drawnContains(element, field),
  );
  const others = new Set(
    stirred.flatMap((element) => (element.matches(ANY_OPTION) ? [element] : drawnQuery(element, ANY_OPTION))),
  );
  return [...others].filter((option) => !standingElements.has(option) && isOffered(option));
}

/** The items of something with no roles that appeared right next to the field. @param {Element} field */
function rolelessOptions(field) {
  const surface = surfaceOf(field);
  const own = sightOf(frameAround(surface) ?? surface).box;
  const reach = new DOMRect(own.x, own.y - 40, own.width, own.height + 80);
  /** @type {Element[]} */
  let most = [];
  for (const popup of stirredElements) {
    if (!popup.isConnected || drawnContains(popup, field) || popup === surface || !isSeen(popup)) continue;
    const row = popup.closest("tr,[role=row],[role=rowgroup]");
    if (
      standingElements.has(popup) ||
      (row && !row.contains(field) && row.closest("table,[role$=grid]")?.contains(field))
    )
      continue;
    const { box } = sightOf(popup);
    const isBeside = box.bottom > own.bottom + 4 || box.top < own.top - 4;
    if (!isBeside || !boxesMeet(reach, box) || (messageLook(popup) && !floatingAround(popup, field)))
      continue;
    const items = itemsIn(popup).filter(
      (item) =>
        floatingAround(item, field) || showsHand(item) || hasClickHandler(item) || hasClickHandler(popup),
    );
    if (items.length > most.length) most = items;
  }
  return most;
}

/** @param {Element} list @returns {Element[]} */
function itemsIn(list) {
  const rows = list.querySelectorAll("li:not(:has(li)),tr");
  const parts = [...(rows.length ? rows : list.children)].filter(
    (part) => isSeen(part) && drawnText(part) !== "",
  );
  const [only] = parts;
  if (rows.length || !only || parts.length > 1) return parts;
  const inner = hasOwnWords(only) ? [] : itemsIn(only);
  const isAlike = inner.every(
    (item) => item.localName === inner[0]?.localName && item.classList[0] === inner[0]?.classList[0],
  );
  return inner.length > 1 && isAlike ? inner : parts;
}

/** @param {Element} field */
function shownOptions(field) {
  const declared = ariaOptions(field);
  return declared.length > 0 ? declared : rolelessOptions(field);
}

/** @param {Element | undefined} option @param {Element} field */
function paneOfOptions(option, field) {
  for (
    let at = option ? drawnParent(option) : null;
    at && (at === field || !drawnContains(at, field));
    at = drawnParent(at)
  ) {
    if (/auto|scroll|hidden/.test(sightOf(at).style.overflowY) && at.scrollHeight > at.clientHeight + 2)
      return at;
  }
  return null;
}

/** The box that narrows the list down. @param {Element} field @param {Element | undefined} option */
function searchBoxOf(field, option) {
  const popup = option && floatingAround(option, field);
  const surface = surfaceOf(field);
  const focused = focusedElement();
  const isOwn = focused && (drawnContains(surface, focused) || floatingAround(focused, field));
  const boxes = [field, isOwn ? focused : null, popup && typedInputIn(popup)];
  return boxes.find((box) => box?.matches(TYPED_INPUT) && !box.matches("[readonly]"));
}

/** The first line of an option that goes on to describe itself. @param {Element} option */
function optionTitle(option) {
  const title = [...option.querySelectorAll("*")].find(
    (part) => hasOwnWords(part) && sightOf(part).display !== "inline",
  );
  if (!hasOwnWords(option)) return title ? drawnText(title) : optionLabel(option);
  return drawnText(option, {
    without: (inner) => inner.localName === "small" || sightOf(inner).display !== "inline",
  });
}

/** @param {number} id */
function offeredChoices(id) {
  return inOnePass(() => {
    const field = elementOf(id);
    const options = field ? shownOptions(field) : [];
    const search = field && searchBoxOf(field, options[0]);
    const usable = options.filter(
      (option) => !option.matches("[aria-disabled=true],:disabled,:has([role=option])"),
    );
    return {
      options: usable.map((option) => ({
        id: idOf(option),
        label: optionLabel(option),
        title: optionTitle(option),
      })),
      search: search ? idOf(search) : null,
      scrolls: field !== null && paneOfOptions(options[0], field) !== null,
      open: options.length > 0 && field?.getAttribute("role") !== "listbox",
    };
  });
}

/** Scrolls the list to its top, or on to what is not drawn yet. Returns whether it moved. @param {number} id @param {boolean} toTop */
function scrollChoices(id, toTop) {
  return inOnePass(() => {
    const field = elementOf(id);
    const options = field ? shownOptions(field) : [];
    const pane = field && paneOfOptions(options[0], field);
    if (!pane) return false;
    const before = pane.scrollTop;
    const drawnTo =
      options.reduce((lowest, option) => Math.max(lowest, sightOf(option).box.top), 0) -
      sightOf(pane).box.top;
    pane.scrollTo({
      top: toTop ? 0 : before + Math.max(drawnTo, pane.clientHeight / 2),
      behavior: "instant",
    });
    return pane.scrollTop !== before;
  });
}

/** The little cross on a chosen item. @param {number} id @param {string} label */
function chipRemover(id, label) {
  return inOnePass(() => {
    const field = elementOf(id);
    if (!field) return null;
    const parts = drawnQuery(frameAround(field) ?? surfaceOf(field), "*").filter(isSeen);
    const chips = parts.filter((part) => chipText(part) === label && !part.querySelector(TYPED_INPUT));
    const remover = chips
      .flatMap((chip) => drawnQuery(chip, "*"))
      .find(
        (part) =>
          isSeen(part) &&
          /remove|close|delete|clear/i.test(`${ariaName(part)} ${iconWords(part)}`) &&
          !drawnText(part).includes(label),
      );
    return remover ? idOf(remover) : null;
  });
}
