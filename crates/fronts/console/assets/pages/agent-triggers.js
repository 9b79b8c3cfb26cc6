// What starts an agent with nobody there, and what each firing came to.

import { COLUMN_ADVICE } from "../lib/advice.js";
import { all, get, list, post, send } from "../lib/api.js";
import { h, slot } from "../lib/dom.js";
import { keepFresh } from "../lib/live.js";
import { label, prose, when } from "../lib/words.js";
import { agentFrame } from "../parts/agent-frame.js";
import { across, fieldsOf, withoutBlanks } from "../parts/fields.js";
import { dialog, removeButton, showOnce } from "../parts/forms.js";
import { table } from "../parts/table.js";
import { badge, button, card, empty, tag, twoLines } from "../parts/ui.js";

const KINDS = {
  schedule: "On a schedule",
  webhook: "On a signed webhook",
  folder: "When a sheet is in a folder",
};
/** @type {Record<string, string>} */
const PAGES = { run: "runs", batch: "batches", conversation: "conversations" };
const FIRINGS_SHOWN = 20;

/** Nobody is at the sheet's page to choose a column, so the tool must name it. @param {Problem} problem */
const advice = ({ message }) =>
  prose(
    message
      .replace(COLUMN_ADVICE, "put that in the input's “Column in the sheet”, in the tool")
      .replace(/the input (a )?`date_order.*? in the tool/, "the input an order under “Dates”, in the tool"),
  );

/** @param {string} path @param {Model} firing */
function outcome(path, { started, error, status, why }) {
  if (error) return twoLines(tag("Not started", "bad"), advice(error));
  if (!started) return tag("Starting");
  const link = h("a", { href: `${path}/${PAGES[started.kind]}/${started.id}` }, label(started.kind));
  return twoLines([link, " ", status && badge(status)], why && advice(why));
}

/** @param {Model} trigger */
const showSecret = ({ secret, url }) =>
  secret && showOnce("Its secret", `Sign each POST to ${url} with this, as Standard Webhooks says.`, secret);

/** What the form gives for each kind. @param {Model} given */
function settingsOf({ name, on, tool_id, inputs, request }) {
  const { kind, cron, time_zone, path, quiet_seconds, skip_invalid } = on;
  const own =
    kind === "schedule"
      ? { cron, time_zone }
      : kind === "folder"
        ? { path, quiet_seconds, skip_invalid }
        : {};
  return withoutBlanks({ name, on: { kind, ...own }, ...(tool_id ? { tool_id, inputs } : { request }) });
}

/** A merge patch, which must name what is gone. @param {Model} old @param {Model} now */
const replacing = (old, now) => ({
  ...Object.fromEntries(Object.keys(old).map((name) => [name, null])),
  ...now,
});

/** @param {string} path @param {Tool[]} tools @param {() => Promise<unknown>} refresh @param {Model} [old] */
function edit(path, tools, refresh, old) {
  /** @type {Model} */
  const given = structuredClone(old?.settings ?? { tool_id: tools[0]?.id });
  const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  given.on = { kind: "schedule", cron: "0 8 * * MON-FRI", time_zone, ...given.on };
  const field = fieldsOf(given);
  const cause = slot((/** @type {string} */ kind) => [
    kind === "schedule" &&
      across(
        field.text("on.cron", "Times", { required: true, hint: "Minute, hour, day, month and weekday." }),
        field.text("on.time_zone", "Time zone", { required: true, hint: "Such as Europe/Berlin." }),
      ),
    kind === "folder" && [
      field.text("on.path", "Folder on the server", {
        required: true,
        hint: "An administrator allows it under Settings. Sheets that are there already are taken too.",
      }),
      field.check("on.skip_invalid", "Run the good rows of a sheet that has faults"),
    ],
  ]);
  const errand = slot((/** @type {boolean} */ hasTool) =>
    hasTool
      ? field.pairs("inputs", "Inputs for every run", { placeholder: "depot: Hamburg" })
      : field.area("request", "Request", { required: true, rows: 3 }),
  );
  function oninput() {
    cause.show(given.on.kind);
    errand.show(Boolean(given.tool_id));
  }
  oninput();
  const errands = {
    ...Object.fromEntries(tools.map(({ id, name }) => [id, `Runs ${name}`])),
    "": "Asks the agent",
  };
  const body = [
    field.text("name", "Name", { required: true }),
    field.choice("on.kind", "It fires", KINDS),
    cause,
    field.choice("tool_id", "What it does", errands),
    errand,
  ];
  async function save() {
    const now = settingsOf(given);
    if (!old) return post(`${path}/triggers`, now);
    const { enabled, on, inputs } = old.settings;
    const inner = { enabled, on: replacing(on, now.on), inputs: replacing(inputs, now.inputs) };
    return send("PATCH", `${path}/triggers/${old.id}`, replacing(old.settings, { ...now, ...inner }));
  }
  dialog(old ? "Edit the trigger" : "New trigger", h("div", { class: "stack", oninput }, body), {
    submit: old ? "Save" : "Add",
    async work() {
      showSecret(await save());
      await refresh();
    },
  });
}

/** @param {string} path @param {Model} trigger @param {() => Promise<unknown>} refresh */
async function showHistory(path, { id, settings, url }, refresh) {
  const { items } = await list(`${path}/triggers/${id}/firings`, { limit: FIRINGS_SHOWN });
  /** @type {import("../parts/table.js").Columns<Model>} */
  const columns = {
    When: ({ created_at, occasion }) =>
      twoLines(when(created_at), settings.on.kind !== "schedule" && occasion),
    Started: (firing) => outcome(path, firing),
  };
  const renew = () => post(`${path}/triggers/${id}/secret`).then(showSecret);
  dialog(
    settings.name,
    items.length ? table("Firings", columns, items) : h("p", "muted", "It has not fired yet."),
    {
      submit: "Done",
      work: refresh,
      beside:
        Boolean(url) &&
        removeButton(
          "Replace the secret",
          `of ${settings.name}`,
          "The old one stops working at once.",
          renew,
        ),
    },
  );
}

/** @param {Visit} visit */
export async function agentTriggersPage({ at, me, signal }) {
  const path = `/agents/${at.agent}`;
  const [agent, tools] = await Promise.all([get(path), all(`${path}/computer-use-tools`)]);
  const published = tools.filter((tool) => tool.published_version);
  /** @type {import("../parts/table.js").Columns<Model>} */
  const columns = {
    Name: ({ settings: { name, tool_id, request } }) =>
      twoLines(name, request ?? tools.find(({ id }) => id === tool_id)?.name ?? "Its tool is gone"),
    Fires: ({ settings: { on }, url }) =>
      twoLines(label(on.kind), on.cron ? `${on.cron} · ${on.time_zone}` : (on.path ?? url)),
    State: ({ settings, trouble, is_failing, next_at }) =>
      twoLines(
        !settings.enabled
          ? tag("Off")
          : trouble
            ? tag("Stuck", "bad")
            : is_failing
              ? tag("Failing", "bad")
              : tag("On", "good"),
        trouble ? prose(trouble) : next_at && ["Next: ", when(next_at)],
      ),
    "Last firing": ({ last_firing: last, settings }) =>
      last &&
      twoLines(outcome(path, last), [
        settings.on.kind === "folder" && `${last.occasion} · `,
        when(last.created_at),
      ]),
    Actions(trigger) {
      const [own, { name, enabled }] = [`${path}/triggers/${trigger.id}`, trigger.settings];
      /** @param {string} text @param {() => unknown} work */
      const action = (text, work) => button(text, work, { look: "quiet", name: `${text} ${name}` });
      return [
        action("Details", () => showHistory(path, trigger, refresh)),
        action("Edit", () => edit(path, published, refresh, trigger)),
        action(enabled ? "Turn off" : "Turn on", () =>
          send("PATCH", own, { enabled: !enabled }).then(refresh),
        ),
        removeButton("Delete", name, "What it has started goes on.", () => send("DELETE", own).then(refresh)),
      ];
    },
  };
  const view = slot((/** @type {Model[]} */ triggers) =>
    triggers.length
      ? table("Triggers", columns, triggers)
      : empty(
          "play",
          "No triggers",
          "Start a tool or the agent on a schedule, from a webhook, or when a sheet arrives.",
        ),
  );
  const refresh = async () => view.show(await all(`${path}/triggers`));
  await keepFresh(signal, ({ data }) => data.agent_id === agent.id, refresh, 1000);
  return [
    agentFrame(me, agent),
    card(["Triggers", button("New trigger", () => edit(path, published, refresh), { icon: "plus" })], view),
  ];
}
