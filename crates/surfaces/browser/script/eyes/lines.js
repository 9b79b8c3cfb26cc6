// Gathers inline text into the lines that a person reads as one.

/**
 * Where the walk is.
 * @typedef {object} Place
 * @property {Element | null} layer The nearest floating ancestor.
 * @property {DOMRect | null} clip Text outside this box is cut off for good.
 * @property {{ name: string, box: DOMRect }[]} headers The column headers of the table so far.
 * @property {boolean} [mute] Plain text here is already part of a control's name.
 * @property {boolean} [calm] Colours and classes here mark a state or a style, not a message.
 * @property {boolean} [whole] Nothing here is passed over, however large the page.
 */

const measuringRange = document.createRange();

/** What has been found in one block, and the line that is still open. */
class Block {
  /** @type {Seen[]} */
  found = [];
  #text = "";
  /** The text nodes that are not in a link. @type {Node[]} */
  #pieces = [];
  /** @type {Seen[]} */
  #links = [];

  /** @param {Place} place @param {Budget} budget */
  constructor(place, budget) {
    this.place = place;
    this.budget = budget;
  }

  /** @param {Node} piece @param {Element} parent */
  addText(piece, parent) {
    const data = piece.nodeValue ?? "";
    if (!data.trim()) this.#text += " ";
    else if (isLegible(parent)) {
      this.#text += data;
      this.#pieces.push(piece);
    }
  }

  /** @param {Seen} link @param {string} words */
  addLink(link, words) {
    this.#text += words;
    this.#links.push(link);
  }

  /** @param {Seen[]} nodes */
  add(nodes) {
    this.endLine();
    for (const seen of nodes) this.found.push(seen);
  }

  endLine() {
    const [text, pieces, links] = [this.#text, this.#pieces, this.#links];
    this.#text = "";
    if (pieces.length === 0 && links.length === 0) return;
    this.#pieces = [];
    this.#links = [];
    const worded = pieces.filter((piece) => HAS_WORD.test(piece.nodeValue ?? ""));
    const [first, last] = [pieces[0], pieces.at(-1)];
    const name = tidyText(text);
    if (!first || !last || !name || (worded.length === 0 && (links.length > 0 || name === "*"))) {
      this.found.push(...links);
      return;
    }
    const parent = first.parentElement;
    const isWhole = parent !== null && first === last && parent.childNodes.length === 1 && links.length === 0;
    const box =
      isWhole && sightOf(parent).display !== "contents" ? sightOf(parent).box : boxOfText(first, last);
    if (this.place.clip && !unveiling && !boxesMeet(box, this.place.clip)) {
      this.found.push(...links);
      return;
    }
    const tones = this.place.calm
      ? []
      : worded.map((piece) => toneOfPlainText(drawnParent(piece) ?? document.body, name));
    const tone = tones.every((other) => other === tones[0]) ? tones[0] : "";
    this.budget.listed++;
    const facts = { role: tone ? "message" : "text", name, tone };
    this.found.push({ source: first, facts, box, children: links, layer: this.place.layer });
  }
}

/** @param {Node} first @param {Node} last */
function boxOfText(first, last) {
  measuringRange.selectNodeContents(first);
  if (last !== first && last.getRootNode() === first.getRootNode()) measuringRange.setEndAfter(last);
  return measuringRange.getBoundingClientRect();
}
