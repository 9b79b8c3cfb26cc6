// Keeps the observation of a large page small and quick, by passing over what is far from the screen.

/** Up to here, everything is listed. */
const WHOLE_PAGE_NODES = 600;
/** From here, even what is near the screen is passed over, unless it is a field or was asked for. */
const CROWDED_PAGE_NODES = 2500;
const MOST_NODES = 100_000;
/** Far matches of one phrase, so that a common phrase cannot crowd out a rare one. */
const MOST_MATCHES = 40;
/** An element with more children is a list of records, whose far fields and buttons are passed over. */
const LONG_LIST = 100;
const STRIDE = 64;

const NOTICES =
  "dialog,[role$=dialog],[role=alert],[role=status],[aria-live],[aria-invalid=true],[class*=error i],[class*=toast i],[class*=alert i]";
const LANDMARKS =
  "h1,h2,h3,h4,h5,h6,[role=heading],nav,[role=navigation],[role=tablist],iframe,frame,thead,[role=columnheader],[rel=next],[class*=pagina i],[class*=pager i],[class*=success i]";
const ALWAYS_LISTED = `${ANY_FIELD},${ANY_BUTTON},${NOTICES},${LANDMARKS},label,legend`;

class Budget {
  listed = 0;
  omitted = 0;
  /** @type {Set<Node> | null} */
  #leads = null;

  /** @param {{ words?: string[], everything?: boolean }} look */
  constructor(look) {
    this.whole = look.everything ? MOST_NODES : WHOLE_PAGE_NODES;
    this.phrases = (look.words ?? [])
      .map(tidyText)
      .filter(Boolean)
      .map((phrase) => ({
        phrase,
        pattern: new RegExp(phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ /g, "\\s*"), "i"),
        matches: 0,
      }));
  }

  get isTight() {
    return this.listed >= this.whole;
  }

  /** @param {string} text */
  mentions(text) {
    return this.phrases.some(({ pattern }) => pattern.test(text));
  }

  /** Whether its text or one of its labels has a phrase that was asked for. @param {Element} element */
  isAskedFor(element) {
    if (this.phrases.length === 0) return false;
    return this.mentions(element.textContent ?? "") || this.leads().has(element);
  }

  /** What lies on the way to a shadow root, or to a phrase in an attribute: `textContent` shows neither. */
  leads() {
    if (this.#leads) return this.#leads;
    const labelled = this.phrases.flatMap(({ phrase }) => {
      const selector = ["aria-label", "title", "alt", "placeholder", "value"].map(
        (name) => `[${name}*="${CSS.escape(phrase)}" i]`,
      );
      return [...document.querySelectorAll(selector.join())].slice(0, MOST_MATCHES);
    });
    const hosts = everyRoot().flatMap((root) => (root instanceof ShadowRoot ? root.host : []));
    this.#leads = new Set();
    for (const end of [...labelled, ...hosts.slice(0, CROWDED_PAGE_NODES)]) {
      for (let at = /** @type {Element | null} */ (end); at && !this.#leads.has(at); at = drawnParent(at))
        this.#leads.add(at);
    }
    return this.#leads;
  }

  /** Above (-1), near (0) or below (1) the screen. @param {Element} element */
  sideOf(element) {
    const { top, bottom } = element.getBoundingClientRect();
    const { height } = screenOf(window);
    return bottom < -height / 2 ? -1 : top > height * 1.5 ? 1 : 0;
  }

  /** @param {Element} element */
  isNear(element) {
    return this.listed < CROWDED_PAGE_NODES && this.sideOf(element) === 0;
  }

  /** Whether to look inside an element once the budget is tight. @param {Element} element */
  admits(element) {
    if (this.listed < MOST_NODES) {
      if (this.isNear(element) || element.matches(ALWAYS_LISTED) || element.querySelector(ALWAYS_LISTED))
        return true;
      if (this.leads().has(element) || this.#takesMatch(element)) return true;
    }
    this.#omit(element);
    return false;
  }

  /** @param {Element} element */
  #takesMatch(element) {
    const text = this.phrases.length ? (element.textContent ?? "") : "";
    const found = this.phrases.filter(({ pattern, matches }) => matches < MOST_MATCHES && pattern.test(text));
    if (text.length < 2000) for (const phrase of found) phrase.matches++;
    return found.length > 0;
  }

  /** @param {Element} element */
  #omit(element) {
    if (!WORDLESS_TAGS.has(element.localName)) this.omitted += 1 + element.childElementCount;
  }

  /**
   * Visits those of a long list's records that fit, measuring only a few of the rest.
   * @param {Element} list @param {(record: Element) => void} visit
   */
  visitRecords(list, visit) {
    const records = [];
    for (let record = list.firstElementChild; record; record = record.nextElementSibling)
      records.push(record);
    const usual = records[records.length >> 1]?.localName;
    for (let start = 0; start < records.length; start += STRIDE) {
      const stretch = records.slice(start, start + STRIDE);
      const isFar =
        this.isTight && Math.abs(this.sideOf(stretch[0] ?? list) + this.sideOf(stretch.at(-1) ?? list)) === 2;
      for (const record of stretch) {
        if (!this.isTight) visit(record);
        else if (this.listed >= MOST_NODES) this.#omit(record);
        else if (record === records[0] || (!isFar && this.isNear(record)) || this.#takesMatch(record))
          visit(record);
        else if (this.phrases.length && this.leads().has(record)) visit(record);
        else if (
          record.localName !== usual ||
          (usual !== "tr" && usual !== "li" && this.listed < CROWDED_PAGE_NODES)
        ) {
          if (this.admits(record)) visit(record);
        } else this.#omit(record);
      }
    }
  }
}
