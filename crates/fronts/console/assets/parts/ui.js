// What every page is made of.

import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { prose, STATUSES } from "../lib/words.js";
import { icon } from "./icons.js";

/** @param {string} title @param {{about?: Child, back?: [string, string], mark?: Child, actions?: Child}} [more] */
export const header = (title, { about, back, mark, actions } = {}) =>
  h(
    "header",
    "page-head",
    h(
      "div",
      "grow",
      back && h("a", { class: "back", href: back[1] }, icon("left"), back[0]),
      h("div", "row", h("h1", "", title), mark),
      about && h("p", "muted", about),
    ),
    h("div", "row", actions),
  );

/** @param {string | [string, Child]} title With what stands at its right. @param {Child[]} body */
export function card(title, ...body) {
  const [heading, aside] = typeof title === "string" ? [title] : title;
  return h("section", "card", heading && h("div", "card-head", h("h2", "grow", heading), aside), body);
}

/** @param {string} text @param {Tone} [tone] */
export const tag = (text, tone = "plain") => h("span", `tag ${tone}`, text);

/** @param {string} status */
export const badge = (status) =>
  h("span", `tag status ${STATUSES[status][1]} ${status}`, STATUSES[status][0]);

/** @param {Tone} tone @param {string} title @param {Child} [body] @param {Child} [actions] */
export const notice = (tone, title, body, actions) =>
  h(
    "div",
    `notice ${tone}`,
    icon(tone),
    h(
      "div",
      "grow",
      title && h("strong", "", title),
      h("div", "", typeof body === "string" ? prose(body) : body),
    ),
    actions && h("div", "row", actions),
  );

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} picture @param {string} title @param {string} advice @param {Child} [actions] */
export const empty = (picture, title, advice, actions) =>
  h(
    "div",
    "empty",
    h("span", "emblem", icon(picture)),
    h("strong", "", title),
    h("p", "muted", prose(advice)),
    actions && h("div", "row", actions),
  );

export const loading = () =>
  h(
    "div",
    { class: "loading", role: "status" },
    h("span", "unseen", "Loading"),
    h("span"),
    h("span"),
    h("span"),
  );

export const toasts = h("div", { class: "toasts", role: "status" });

/** A failure stays until it is dismissed, or the next toast comes. @param {string} message @param {Tone} [tone] */
export function toast(message, tone = "good") {
  const own = notice(
    tone,
    "",
    message,
    iconButton("Dismiss", "close", () => own.remove()),
  );
  fill(toasts, own);
  if (tone === "good") setTimeout(() => own.remove(), 4000);
}

/**
 * Ignores a second press while `work` goes on.
 * @param {Element} control @param {() => unknown} work @param {(message: string) => void} [tell]
 */
export async function whileBusy(control, work, tell = (message) => toast(message, "bad")) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    tell(messageOf(error));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** @typedef {{look?: string, icon?: string, name?: string}} Look */

/** @param {string} text @param {() => unknown} work @param {Look} [how] */
export function button(text, work, { look = "", icon: picture, name } = {}) {
  /** @type {HTMLButtonElement} */
  const control = h(
    "button",
    {
      type: "button",
      class: `button ${look}`,
      "aria-label": name,
      title: name,
      onclick: () => whileBusy(control, work),
    },
    picture && icon(picture),
    text,
  );
  return control;
}

/** @param {string} name @param {string} picture @param {() => unknown} work */
export const iconButton = (name, picture, work) =>
  button("", work, { look: "quiet square", icon: picture, name });

/** @param {string} text @param {string} href @param {Look} [how] */
export const linkButton = (text, href, { look = "", icon: picture } = {}) =>
  h("a", { class: `button ${look}`, href }, picture && icon(picture), text);

/** Fetched first, so that a refusal is shown and not saved. @param {string} text @param {string} path */
export const downloadButton = (text, path, look = "") =>
  button(
    text,
    async () => {
      const response = await request("GET", path);
      const name = decodeURIComponent(
        response.headers.get("content-disposition")?.split("''")[1] ?? "download",
      );
      const href = URL.createObjectURL(await response.blob());
      h("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    { look, icon: "download" },
  );

/** @param {string} name @param {[string, string][]} links Each text and address. */
export const tabs = (name, links) =>
  h(
    "nav",
    { class: "tabs", "aria-label": name },
    links.map(([text, href]) => h("a", { href, "aria-current": href === location.pathname && "page" }, text)),
  );

/** @param {string} name @param {Record<string, string>} choices @param {string} chosen @param {(value: string) => unknown} choose */
export function filters(name, choices, chosen, choose) {
  const buttons = Object.entries(choices).map(([value, text]) =>
    h(
      "button",
      { type: "button", value, "aria-pressed": `${value === chosen}`, onclick: () => press(value) },
      text,
    ),
  );
  /** @param {string} value */
  function press(value) {
    for (const one of buttons) one.setAttribute("aria-pressed", `${one.value === value}`);
    choose(value);
  }
  return h("div", { class: "filters", role: "group", "aria-label": name }, buttons);
}

/** Pairs with no value are left out. @param {[string, Child][]} pairs */
export const facts = (pairs, look = "") =>
  h(
    "dl",
    `facts ${look}`,
    pairs
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => h("div", "", h("dt", "", name), h("dd", "", value))),
  );

/** @param {Child} summary @param {Child[]} body */
export const more = (summary, ...body) =>
  h("details", "more", h("summary", "", summary), h("div", "stack", body));

/** @param {Child} first @param {Child} second */
export const twoLines = (first, second) =>
  h("div", "two-lines", h("div", "", first), second && h("small", "", second));
