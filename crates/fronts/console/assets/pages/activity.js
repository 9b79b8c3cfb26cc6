// Every conversation and run, or one agent's.

import { all, conversations, list, runs, search } from "../lib/api.js";
import { h, inTurn, slot } from "../lib/dom.js";
import { about, keepFresh } from "../lib/live.js";
import { go, rename } from "../lib/router.js";
import { duration, when } from "../lib/words.js";
import { charts, DAYS } from "../parts/charts.js";
import { fieldsOf } from "../parts/fields.js";
import { paged, table } from "../parts/table.js";
import { badge, card, empty, filters, header, tag, twoLines } from "../parts/ui.js";

const FILTERS = {
  "": "All",
  active: "Active",
  needs_input: "Waiting for user",
  blocked: "Blocked",
  failed: "Failed",
  unknown: "Unknown",
  completed: "Completed",
};

/** @type {import("../parts/table.js").Columns<Run>} */
const COLUMNS = {
  Goal: (run) =>
    twoLines(
      [h("a", { class: "cover", href: runs.page(run) }, run.goal), " ", run.test && tag("Test")],
      [run.row && `Row ${run.row}`, ...Object.values(run.inputs).slice(0, 2)].filter(Boolean).join(" · "),
    ),
  Status: (run) => badge(run.status),
  Steps: (run) => run.step_count,
  Errors: ({ error, failed_steps }) =>
    (error || failed_steps > 0) &&
    h("span", { class: "fault gist", title: error?.message }, error?.message ?? failed_steps),
  Duration: (run) => run.started_at && duration(run.started_at, run.ended_at),
  Started: (run) => twoLines(when(run.created_at), run.requester),
};

/** @type {import("../parts/table.js").Columns<Conversation>} */
const TALKS = {
  Conversation: (own) =>
    twoLines(
      [
        h("a", { class: "cover", href: conversations.page(own) }, own.title || "A conversation"),
        " ",
        own.test && tag("Test"),
      ],
      own.agent_name,
    ),
  Status: (own) => badge(own.status),
  Calls: (own) => own.call_count,
  Errors: ({ error }) => error && h("span", { class: "fault gist", title: error.message }, error.message),
  Started: (own) => twoLines(when(own.created_at), own.requester),
};

/** @param {Visit} visit */
export async function activityPage({ at, query, signal }) {
  const wanted = { status: query.get("status") ?? "", search: query.get("search") };
  const listing = paged(
    at.agent ? runs.all({ agent_id: at.agent }) : "/sessions",
    wanted,
    (/** @type {Run[]} */ items) =>
      items.length
        ? table("Runs", COLUMNS, items)
        : empty(
            "activity",
            "No runs to show",
            "Each test and each row of a sheet shows here, unless a filter or a search leaves it out.",
          ),
  );
  const talks = paged(
    at.agent ? conversations.all({ agent_id: at.agent }) : "/conversations",
    wanted,
    (/** @type {Conversation[]} */ items) => items.length > 0 && table("Conversations", TALKS, items),
    5,
  );
  const narrow = inTurn(() => {
    rename(location.pathname + search(wanted));
    return Promise.all([listing.restart(), talks.restart()]);
  }, 200);
  const figures = slot(charts);
  const tally = async () => figures.show((await list("/tallies", { agent_id: at.agent, days: DAYS })).items);
  /** @type {[Agent[], ...unknown[]]} */
  const [agents] = await Promise.all([
    all("/agents"),
    keepFresh(signal, about("run"), listing.refresh, 500),
    keepFresh(signal, about("conversation"), talks.refresh, 500),
    keepFresh(signal, ({ type }) => type === "run.ended", tally, 2000),
  ]);
  const shown = { agent: at.agent };
  const onchange = () => go(shown.agent ? `/agents/${shown.agent}/activity` : "/activity");
  const names = { "": "All agents", ...Object.fromEntries(agents.map(({ id, name }) => [id, name])) };
  return [
    header("Activity", {
      about: `Times are in your own time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`,
      actions: h("div", "bare", fieldsOf(shown).choice("agent", "Agent", names, { onchange })),
    }),
    figures,
    card(
      "",
      h(
        "div",
        "row spread",
        filters("Status", FILTERS, wanted.status, (status) => {
          wanted.status = status;
          narrow();
        }),
        h(
          "div",
          { class: "bare", oninput: narrow },
          fieldsOf(wanted).text("search", "Search", {
            type: "search",
            placeholder: "Search",
            maxlength: 100,
          }),
        ),
      ),
      talks,
      listing,
    ),
  ];
}
