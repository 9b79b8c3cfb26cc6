// What kind of thing an element is, from its tag, ARIA role and behaviour.

/** @param {Record<string, string>} lists */
function invertLists(lists) {
  return new Map(
    Object.entries(lists).flatMap(([role, names]) => names.split(" ").map((name) => [name, role])),
  );
}

const ROLES_BY_ARIA = invertLists({
  button: "button",
  link: "link",
  tab: "tab",
  menu_item: "menuitem menuitemcheckbox menuitemradio",
  option: "option",
  tree_item: "treeitem",
  textbox: "textbox searchbox spinbutton",
  select: "listbox combobox",
  checkbox: "checkbox switch",
  radio: "radio",
  slider: "slider",
  heading: "heading",
  image: "img image",
  dialog: "dialog alertdialog",
  form: "form search",
  group: "group radiogroup region tabpanel",
  navigation: "navigation banner contentinfo complementary tablist toolbar menubar",
  menu: "menu",
  list: "list tree feed",
  list_item: "listitem",
  table: "table grid treegrid",
  row: "row",
  cell: "cell gridcell definition",
  header_cell: "columnheader rowheader term",
});

const ROLES_BY_TAG = invertLists({
  button: "button summary",
  textbox: "textarea",
  select: "select",
  heading: "h1 h2 h3 h4 h5 h6",
  image: "img",
  canvas: "canvas",
  dialog: "dialog",
  form: "form",
  group: "fieldset details",
  navigation: "nav aside header footer",
  list: "ul ol dl menu",
  list_item: "li",
  cell: "dd",
  header_cell: "dt",
  frame: "iframe frame",
});

const ROLES_BY_INPUT_TYPE = invertLists({
  button: "button submit reset image",
  checkbox: "checkbox",
  radio: "radio",
  slider: "range",
  file: "file",
});

const PRESSABLE_ROLES = new Set(["button", "link", "tab", "menu_item", "option", "tree_item", "clickable"]);
const FIELD_ROLES = new Set(["textbox", "combobox", "select", "checkbox", "radio", "slider", "file"]);

const TYPED_INPUT =
  "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image],[type=checkbox],[type=radio],[type=file],[type=range])";
const EDITOR = "[contenteditable]:not([contenteditable=false])";
const ANY_FIELD = `input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),select,textarea,${EDITOR},[role=textbox],[role=combobox],[role=listbox],[role=checkbox],[role=switch],[role=radio],[role=slider],[role=spinbutton]`;
const ANY_BUTTON =
  "button,input[type=button],input[type=submit],input[type=reset],input[type=image],[role=button]";
const ANY_PRESSABLE = `a[href],summary,${ANY_BUTTON},[role=link],[role=tab],[role^=menuitem],[role=option],[role=treeitem]`;
const ANY_CONTROL = `${ANY_FIELD},${ANY_PRESSABLE}`;

/** The role that markup declares, or "". @type {(element: Element) => string} */
const declaredRole = oncePerPass((element) => {
  const tag = element.localName;
  const aria = element.getAttribute("role")?.trim().split(" ")[0];
  if (tag === "input") return inputRole(/** @type {HTMLInputElement} */ (element), aria);
  if (tag === "select" || tag === "textarea") return ROLES_BY_TAG.get(tag) ?? "";
  if (isEditor(element)) return aria === "combobox" ? "combobox" : "textbox";
  if (aria) {
    // The older combobox pattern puts the role on a wrapper around the text box.
    if ((aria === "combobox" || aria === "spinbutton" || aria === "textbox") && typedInputIn(element))
      return "";
    const role = ROLES_BY_ARIA.get(aria);
    if (role && role !== "button") return role;
    if ((aria === "presentation" || aria === "none") && !element.matches(ANY_PRESSABLE)) return "";
  }
  const role = aria === "button" ? aria : ROLES_BY_TAG.get(tag);
  if (role === "button") return element.getAttribute("aria-haspopup") === "listbox" ? "select" : role;
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  if (tag === "header" || tag === "footer") {
    return drawnClosest(element, "article,section,main,form,dialog,[role=dialog],li") ? "" : "navigation";
  }
  return (
    role ??
    (tablePartRole(element) || (isSliderKnob(element) ? "slider" : isRolelessList(element) ? "select" : ""))
  );
});

/** @param {HTMLInputElement} input @param {string | undefined} aria */
function inputRole(input, aria) {
  if (input.type === "hidden") return "";
  const role = ROLES_BY_INPUT_TYPE.get(input.type);
  if (role) return role;
  const box = aria === "combobox" ? input : input.closest("[role=combobox]");
  if (box && input.readOnly && !/dialog|grid/.test(box.getAttribute("aria-haspopup") ?? "")) return "select";
  const declares = box || input.list || /list|both/.test(input.getAttribute("aria-autocomplete") ?? "");
  return declares || seemsToSuggest(input) ? "combobox" : "textbox";
}

/** A plain box that has the makings of a look-up or a tag input. @param {HTMLInputElement} input */
function seemsToSuggest(input) {
  if ((input.type !== "text" && input.type !== "search") || input.readOnly || isPasswordInput(input))
    return false;
  if (/auto ?complete|type ?ahead|suggest|look ?up|combo/.test(markupWords(input))) return true;
  const listens = listeningElements.has(input) || input.matches("[oninput],[onkeyup],[onkeydown]");
  const replacesBrowser = input.autocomplete === "off";
  if (!listens && !replacesBrowser) return false;
  if (
    input.matches("[inputmode],[pattern],[role=spinbutton],[maxlength='1']") ||
    input.form?.querySelector("[type=password]")
  )
    return false;
  if ((listens && replacesBrowser) || hiddenCompanion(input) || takesTags(input)) return true;
  const after = input.nextElementSibling;
  const awaitsItems =
    after?.matches("ul,ol,div") && (sightOf(after).showing !== "shown" || !after.hasChildNodes());
  return Boolean(after && awaitsItems && messageLook(after) === null);
}

/** @param {Element} element */
function typedInputIn(element) {
  return [...element.querySelectorAll(TYPED_INPUT)].find(isSeen) ?? null;
}

/** The outermost element of a rich-text editor. @param {Element} element */
function isEditor(element) {
  if (element.localName === "body") return /** @type {HTMLElement} */ (element).isContentEditable;
  return element.hasAttribute("contenteditable") && /** @type {HTMLElement} */ (element).isContentEditable;
}

/** @param {Element} element */
function hasClickHandler(element) {
  return (
    listeningElements.has(element) || element.hasAttribute("onclick") || element.hasAttribute("onmousedown")
  );
}

/** @type {(element: Element) => boolean} */
const showsHand = oncePerPass((element) => sightOf(element).style.cursor === "pointer");

/** Reacts to the pointer itself, rather than listening on behalf of what it holds. @param {Element} element */
function isClickable(element) {
  const hand = showsHand(element);
  const listens = hasClickHandler(element);
  if (!hand && !listens) return false;
  const parent = drawnParent(element);
  if (!parent || element === document.body || (!listens && showsHand(parent))) return false;
  if (element.localName === "slot" || (element.localName === "label" && labelsSomething(element)))
    return false;
  const { box, style } = sightOf(element);
  if (style.cursor.endsWith("resize")) return false;
  const screen = screenOf(window);
  if (!unveiling && (box.width < 2 || box.height < 2)) return false;
  if (box.height > 200 && box.width * box.height > 0.4 * screen.width * screen.height) return false;
  if (!isBrief(element, 400)) return false;
  const inside = drawnQuery(element, "*");
  if (
    inside.some(
      (inner) =>
        inner.matches(`${ANY_FIELD},tr,li + li`) &&
        (isSeen(inner) || inner.matches("[type=range],[role=combobox]")),
    )
  )
    return false;
  const controls = inside.filter((inner) => inner.matches(ANY_PRESSABLE) || hasClickHandler(inner));
  if (!hand) return controls.length === 0 && !inside.some(showsHand);
  return (
    controls.length === 0 ||
    HAS_WORD.test(drawnText(element, { without: (inner) => controls.includes(inner) }))
  );
}

/** @param {Element} label */
function labelsSomething(label) {
  if (label.hasAttribute("for") || /** @type {HTMLLabelElement} */ (label).control) return true;
  return (
    label.id !== "" && scopeOf(label).querySelector(`[aria-labelledby~="${CSS.escape(label.id)}"]`) !== null
  );
}

/** A captioned box in a form that is called a list, shows one choice and opens on a click. @param {Element} element */
function isRolelessList(element) {
  if (!showsHand(element) && !hasClickHandler(element)) return false;
  const parent = element.parentElement;
  if (
    !parent ||
    !/\b(select|selectbox|dropdown|combo|combobox)\b/.test(`${markupWords(element)} ${markupWords(parent)}`)
  )
    return false;
  if (
    element.matches("label,li") ||
    element.querySelector(ANY_CONTROL) ||
    element.closest(`nav,header,${LIST_OPENER},[role=listbox]`)
  )
    return false;
  const isFirstPart =
    [...parent.children].find((part) => part.localName !== "label" && isSeen(part)) === element;
  const isInForm =
    element.closest("form") !== null ||
    hiddenCompanion(element) !== undefined ||
    element.querySelector("input") !== null;
  return (
    isFirstPart &&
    isInForm &&
    !showsHand(parent) &&
    !parent.querySelector(ANY_FIELD) &&
    !floatingAround(element, parent.parentElement) &&
    captionBefore(element) !== ""
  );
}

/** A focusable knob that is placed part of the way along a long, thin track. @param {Element} element */
function isSliderKnob(element) {
  const track = element.parentElement;
  if (
    !track ||
    element.getAttribute("tabindex") !== "0" ||
    !/left: [\d.]+%/.test(element.getAttribute("style") ?? "")
  )
    return false;
  const { width, height } = sightOf(track).box;
  return height < 30 && width > 4 * height && sightOf(element).box.width < 50 && !element.textContent?.trim();
}

/** An indeterminate progress indicator, or a region that says it is loading. @param {Element} element */
function signalsBusy(element) {
  if (element.getAttribute("aria-busy") === "true") return true;
  const { style, box } = sightOf(element);
  if (box.width < 2 || box.height < 2) return false;
  if (element.localName === "progress") return !element.hasAttribute("value");
  if (element.getAttribute("role") === "progressbar") return !element.hasAttribute("aria-valuenow");
  return /spin|load|busy/.test(markupWords(element)) && style.animationIterationCount === "infinite";
}
