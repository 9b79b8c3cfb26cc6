// The frame around every page of someone who is signed in.

import { hasRole, list, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { about, keepFresh } from "../lib/live.js";
import { label } from "../lib/words.js";
import { icon } from "./icons.js";
import { button, iconButton, twoLines } from "./ui.js";

const MOST_COUNTED = 99;

export const brand = () => [
  h("img", { src: "/assets/logo.svg", alt: "", width: 28, height: 28 }),
  "Steadyhand",
];

/** @param {Person} me @param {HTMLElement} main */
export function shell(me, main) {
  const waiting = h("span", "count");
  /** @param {string} text @param {string} href @param {string} picture @param {Child} [mark] */
  const link = (text, href, picture, mark) => h("a", { href }, icon(picture), h("span", "grow", text), mark);
  const signOut = () => post("/sign-out").then(() => location.assign("/"));
  const menu = h(
    "nav",
    { id: "menu", "aria-label": "Main" },
    link("Tools", "/", "tool"),
    link("Batches", "/batches", "sheet"),
    link("Reviews", "/reviews", "inbox", waiting),
    link("Activity", "/activity", "activity"),
    link("Machines", "/machines", "screen"),
    link("Credentials", "/credentials", "key"),
    hasRole(me, "administrator") && [
      h("small", "", "Administration"),
      link("People", "/people", "people"),
      link("Policy", "/policy", "shield"),
      link("Settings", "/settings", "sliders"),
      link("Audit log", "/audit", "file"),
    ],
    h(
      "div",
      "row me",
      h(
        "a",
        { href: "/account", class: "grow" },
        icon("person"),
        twoLines(me.name, me.name === label(me.role) ? "Your account" : label(me.role)),
      ),
      iconButton("Sign out", "leave", signOut),
    ),
  );
  /** @param {boolean} isOpen */
  const unfold = (isOpen) => opener.setAttribute("aria-expanded", `${isOpen}`);
  /** @type {HTMLElement} */
  const opener = button("Menu", () => unfold(opener.ariaExpanded !== "true"), {
    look: "quiet opener",
    icon: "menu",
  });
  const onOpener = opener.appendChild(h("span", "count"));

  keepFresh(new AbortController().signal, about("review"), async () => {
    const { items } = await list("/reviews", { status: "pending", limit: MOST_COUNTED });
    for (const count of [waiting, onOpener])
      fill(count, items.length > 0 && [items.length, h("span", "unseen", " waiting")]);
  });
  return {
    parts: [
      h(
        "header",
        "side",
        button("Skip to the page", () => main.focus(), { look: "skip" }),
        h("a", { class: "brand", href: "/" }, brand()),
        opener,
        menu,
        h("p", { class: "offline-note", role: "status" }, "The server is not answering. Trying again…"),
      ),
      main,
    ],
    /** @param {string} section The address of the link to mark. */
    mark(section) {
      unfold(false);
      for (const own of menu.querySelectorAll("a"))
        own.ariaCurrent = own.pathname === section ? "page" : null;
    },
  };
}
