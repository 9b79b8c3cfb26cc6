// The inbox: what waits for her answer, then what has been answered.

import { list } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { about, keepFresh } from "../lib/live.js";
import { when } from "../lib/words.js";
import { pageOf, reviewCard, runOf, wording } from "../parts/review.js";
import { screen } from "../parts/screen.js";
import { paged, table } from "../parts/table.js";
import { badge, card, empty, header, twoLines } from "../parts/ui.js";

/** @type {import("../parts/table.js").Columns<Review>} */
const COLUMNS = {
  Question: (review) =>
    twoLines(h("a", { class: "cover", href: pageOf(review) }, wording(review)[0]), [
      review.tool_name,
      review.row && `, row ${review.row}`,
    ]),
  Answer: (review) => twoLines(badge(review.status), review.text),
  By: (review) => review.answered_by,
  Asked: (review) => when(review.created_at),
};

/** @param {Review} review @param {Person} me */
function withScreen(review, me) {
  if (review.is_in_conversation) return reviewCard(review, me);
  const view = screen();
  view.showNow(runOf(review));
  return reviewCard(review, me, view.element);
}

/** @param {Visit} visit */
export async function reviewsPage({ me, signal }) {
  // A card stays where it is while others come and go, so that neither her words nor her aim are lost.
  /** @type {Map<string, HTMLElement>} */
  const cards = new Map();
  const inbox = h("div", "slot");
  const nothing = slot(
    (/** @type {boolean} */ isEmpty) =>
      isEmpty &&
      card(
        "",
        empty(
          "inbox",
          "Nothing is waiting for you",
          "When a run needs a yes, or an answer, its question shows here.",
        ),
      ),
  );
  const history = paged("/reviews", { limit: 25 }, (/** @type {Review[]} */ items) => {
    const closed = items.filter(({ status }) => status !== "pending");
    return closed.length > 0 && card("Earlier", table("Earlier questions", COLUMNS, closed));
  });
  await keepFresh(signal, about("review"), async () => {
    /** @type {[Listing<Review>, void]} */
    const [{ items }] = await Promise.all([list("/reviews", { status: "pending" }), history.refresh()]);
    for (const [id, own] of cards)
      if (!items.some((review) => review.id === id) && cards.delete(id)) own.remove();
    for (const review of items.toReversed().filter(({ id }) => !cards.has(id))) {
      cards.set(review.id, inbox.appendChild(withScreen(review, me)));
    }
    nothing.show(!items.length);
  });
  return [
    header("Reviews", { about: "Questions that runs and agents have put to you." }),
    inbox,
    nothing,
    history,
  ];
}
