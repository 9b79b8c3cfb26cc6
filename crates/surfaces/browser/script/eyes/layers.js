// What lies over what: modal dialogs, backdrops and overlays with no role.

/** @param {DOMRect} box */
function fillsScreen(box) {
  const { width, height } = screenOf(window);
  return (
    box.left <= width * 0.05 &&
    box.top <= height * 0.15 &&
    box.right >= width * 0.9 &&
    box.bottom >= height * 0.9
  );
}

/** Whether `cover` would take a click meant for a node. Null if that cannot be tried. @param {Element} cover @param {Seen} seen */
function liesOver(cover, { source, box }) {
  const element = isElementNode(source) ? surfaceOf(source) : drawnParent(source);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (!element || !isOnScreen(new DOMRect(x, y, 1, 1))) return null;
  for (const hit of scopeOf(cover).elementsFromPoint(x, y)) {
    if (drawnContains(cover, hit)) return true;
    if (drawnContains(hit, element) || drawnContains(element, hit)) return false;
  }
  return null;
}

/** @param {Seen[]} nodes @param {Seen[]} [all] */
function everySeen(nodes, all = []) {
  for (const seen of nodes) {
    all.push(seen);
    everySeen(seen.children, all);
  }
  return all;
}

/**
 * Marks what is covered.
 * @param {Seen[]} all @param {Element[]} backdrops Positioned elements that fill the screen.
 * @returns {Element | null} The backdrop that hides the page, if one does.
 */
function markCovered(all, backdrops) {
  const shown = all.filter(({ facts }) => !facts.concealed);
  const dialogs = shown
    .filter(({ facts }) => facts.role === "dialog")
    .map(({ source }) => /** @type {Element} */ (source));
  let veil = null;
  for (const backdrop of backdrops) {
    const outside = shown.filter(({ source }) => !drawnContains(backdrop, source));
    for (const [layer, members] of Map.groupBy(outside, (seen) => seen.layer)) {
      let isUnder = null;
      for (const seen of members)
        if (seen.children.length === 0 && (isUnder = liesOver(backdrop, seen)) !== null) break;
      if (!(isUnder ?? (layer === null && Number(sightOf(backdrop).style.zIndex) > 0))) continue;
      veil = backdrop;
      for (const seen of members) seen.facts.covered = true;
    }
  }
  const topModal = dialogs.findLast((dialog) => dialog.matches(":modal"));
  const modal = topModal ?? (veil ? null : dialogs.findLast((dialog) => dialog.matches("[aria-modal=true]")));
  for (const seen of modal ? shown : []) {
    const floats =
      !topModal &&
      seen.layer !== null &&
      !drawnContains(seen.layer, modal ?? null) &&
      seen.facts.role === "option";
    if (modal && !floats) seen.facts.covered = !drawnContains(modal, seen.source);
  }
  for (const dialog of dialogs) {
    const { box } = sightOf(dialog);
    for (const seen of shown) {
      if (
        seen.facts.covered ||
        !isSeenControl(seen) ||
        !boxesMeet(box, seen.box) ||
        drawnContains(dialog, seen.source)
      )
        continue;
      seen.facts.covered = liesOver(dialog, seen) === true;
    }
  }
  // What holds something within reach is within reach.
  for (const seen of shown.toReversed())
    if (seen.children.some(({ facts }) => !facts.covered && !facts.concealed)) seen.facts.covered = false;
  return veil;
}

/**
 * Whether a floating element with no role is a dialog: it has something to press, and is over a
 * backdrop, is called one, or floats over the middle of the screen.
 * @param {Seen} floating @param {Element | null} veil
 */
function actsAsDialog({ source, box, children, facts }, veil) {
  const element = /** @type {Element} */ (source);
  if (facts.covered || !someSeen(children, isSeenControl)) return false;
  if (someSeen(children, ({ facts }) => /^(dialog|option|menu|navigation)$/.test(facts.role))) return false;
  if (veil) return true;
  if (
    fillsScreen(box) ||
    !someSeen(children, ({ facts }) => facts.role === "text" || facts.role === "heading")
  )
    return false;
  if (/modal|dialog|popup|overlay|lightbox|consent|cookie/.test(markupWords(element))) return true;
  const { width, height } = screenOf(window);
  const isCentred =
    Math.abs(box.x + box.width / 2 - width / 2) < 20 &&
    box.top > 0 &&
    box.top < height / 2 &&
    box.bottom > height / 4;
  return sightOf(element).position === "fixed" && isCentred && box.width < width * 0.9;
}

/** The walk lists each floating element as a `layer`. These become dialogs, or give way to what they hold. @param {Seen[]} nodes @param {Element | null} veil @param {boolean} inDialog @returns {Seen[]} */
function resolveLayers(nodes, veil, inDialog) {
  return nodes.flatMap((seen) => {
    const { facts } = seen;
    if (facts.role === "layer" && !inDialog && actsAsDialog(seen, veil)) facts.role = "dialog";
    seen.children = resolveLayers(seen.children, veil, inDialog || facts.role === "dialog");
    if (facts.role === "dialog") {
      facts.name ||=
        everySeen(seen.children).find((inner) => inner.facts.role === "heading")?.facts.name ?? "";
      seen.children = seen.children.flatMap((inner) =>
        inner.facts.role === "group" && inner.facts.name === facts.name && !inner.facts.scrolls
          ? inner.children
          : inner,
      );
    }
    return facts.role === "layer" && !facts.scrolls
      ? seen.children
      : facts.role === "layer"
        ? { ...seen, facts: { ...facts, role: "group" } }
        : seen;
  });
}
