// Changes to a site's markup and fields. Redesigns are made of these and of additions.mjs.

import { createHash } from "node:crypto";

/**
 * @typedef {import("cheerio").CheerioAPI} Document
 * @typedef {{ $: Document, form: import("cheerio").Cheerio<any>, subject: import("./subjects.mjs").Subject, cookies: string }} Page
 *   `form` is empty on every page but the job's form.
 *
 * @typedef {object} Edit
 * @property {(page: Page) => unknown} change
 * @property {(css: string) => string} [style]
 * @property {(fields: URLSearchParams, strays: string[]) => string | undefined} [receive]
 *   Turns the posted form back into the one that the site knows, or gives a reason to refuse it.
 * @property {Record<string, string>} [words] For check.mjs: old wording, and new.
 * @property {string} [press] For check.mjs: a button that a person presses whenever it shows.
 * @property {string} [needs] For check.mjs: the label of a field that a person must find a value for.
 */

const CONTROLS = "input:not([type=hidden], [type=submit]), select, textarea";

/** @param {string} name */
const hashed = (name) => createHash("sha256").update(name).digest("hex").slice(0, 6);

/**
 * The field with this posted name, with its label.
 * @param {Page} page
 * @param {string} name
 */
export const rowOf = ({ form, subject }, name) =>
  form.find(`[name="${name}"]`).first().parents(subject.row).last();

/** @type {Edit} */
export const generatedIds = {
  change({ $ }) {
    for (const control of $("form").find(CONTROLS).filter("[id]")) {
      const id = `:r${hashed(control.attribs.id)}:`;
      $(`[for="${control.attribs.id}"]`).attr("for", id);
      control.attribs.id = id;
    }
  },
};

/** @type {Edit} */
export const generatedClasses = {
  change: ({ $ }) =>
    $("[class]").attr("class", (_, names) => names.replace(/\S+/g, (name) => `css-${hashed(name)}`)),
  style: (css) =>
    css.replace(/[^{};]+\{/g, (selector) =>
      selector.replace(/\.([a-z][\w-]*)/gi, (_, name) => `.css-${hashed(name)}`),
    ),
};

/**
 * @param {Record<string, string>} names The site's name for a field, and the new one.
 * @returns {Edit}
 */
export function renamedFields(names) {
  const back = new Map(Object.entries(names).map(([old, name]) => [name, old]));
  return {
    change: ({ form }) => form.find("[name]").attr("name", (_, name) => names[name] ?? name),
    receive(fields) {
      const posted = [...fields];
      for (const [name] of posted) fields.delete(name);
      for (const [name, value] of posted) fields.append(back.get(name) ?? name, value);
      return undefined;
    },
  };
}

/**
 * Two text boxes trade labels and meanings, and keep their places, ids and names.
 * @param {string} one
 * @param {string} other
 * @returns {Edit}
 */
export function swappedFields(one, other) {
  const renaming = renamedFields({ [one]: other, [other]: one });
  return {
    receive: renaming.receive,
    change(page) {
      if (!page.form.length) return;
      const [first, second] = [rowOf(page, one), rowOf(page, other)];
      const ids = [second, first].map((row) => row.find("input").attr("id"));
      [first, second].forEach((row, at) => {
        row.find("input").attr("id", ids[at]);
        row.find("label").attr("for", ids[at]);
      });
      first.after(second.clone());
      second.replaceWith(first);
      renaming.change(page);
    },
  };
}

/**
 * @param {string[]} names The fields that come first, in their new order.
 * @returns {Edit}
 */
export const reordered = (...names) => ({
  change(page) {
    for (const name of names.toReversed()) rowOf(page, name).parent().prepend(rowOf(page, name));
  },
});

/**
 * Puts the fields in titled sections, each in layers of its own.
 * @param {Record<string, string[]>} sections
 * @returns {Edit}
 */
export const inSections = (sections) => ({
  change(page) {
    const { $, form, subject } = page;
    const first = form.find(subject.row).first();
    if (!first.length) return;
    const frame = $('<div style="grid-column:1/-1"></div>').insertBefore(first);
    for (const [title, names] of Object.entries(sections)) {
      const rows = names.map((name) => rowOf(page, name));
      const section = $(
        `<section style="margin-bottom:12px"><h3>${title}</h3><div></div></section>`,
      ).appendTo(frame);
      for (const row of rows) {
        const cell = $('<div data-slot="item" style="margin:6px 0"><div data-slot="control"></div></div>');
        cell.appendTo(section.children("div")).children().append(row);
      }
    }
    form.wrap('<div data-view="editor"><div data-slot="panel"></div></div>');
  },
});

/** @type {Edit} Labels become plain text beside their fields, with a star for those that are required. */
export const captionsForLabels = {
  change({ $, form }) {
    for (const label of form.find("label[for]")) {
      const control = form.find(`[id="${label.attribs.for}"]`);
      const star = control.is("[required]") ? ' <span style="color:#b3261e">*</span>' : "";
      const text = $(label).text().replace(/:$/, "");
      $(label).replaceWith(
        `<div style="min-width:170px;padding:4px 0;font-weight:600"><span>${text}</span>${star}</div>`,
      );
    }
  },
};

/**
 * Changes whole texts on every page: links, labels, headings and buttons. A closing colon stays.
 * @param {Record<string, string>} words
 * @returns {Edit}
 */
export function reworded(words) {
  /** @param {string} text */
  const reword = (text) => {
    const old = text.trim().replace(/:$/, "");
    return Object.hasOwn(words, old) ? text.replace(old, words[old]) : text;
  };
  return {
    words,
    change({ $ }) {
      for (const node of $("a, button, label, legend, h1, dt, th").contents()) {
        if (node.type === "text") node.data = reword(node.data);
      }
      $("input[type=submit]").attr("value", (_, text) => reword(text));
      $("[aria-label]").attr("aria-label", (_, text) => reword(text));
    },
  };
}

/** @type {Edit} Warranty leaves the More menu for the top bar. */
export const portalMenuMoved = {
  change: ({ $ }) => $("header nav").append($("#more a[href='/warranty']")),
  words: { More: "" },
};

/** @type {Edit} The stock links leave the home page and the side bar for a closed menu in the header. */
export const djangoMenuMoved = {
  change({ $ }) {
    $(".app-stock.module").remove();
    const link = 'style="display:block;padding:8px 16px;color:#417893"';
    $("#user-tools").before(
      `<nav aria-label="Main" style="margin:0 auto 0 24px">
       <button type="button" class="button" popovertarget="stock-menu" aria-haspopup="true">Stock ▾</button>
       <div id="stock-menu" popover style="inset:52px auto auto 300px;border:1px solid #ccc">
       <a href="/admin/stock/part/" ${link}>Parts</a><a href="/admin/stock/supplier/" ${link}>Suppliers</a>
       </div></nav>`,
    );
  },
  words: { Parts: "Stock ▾ > Parts" },
};

/** @type {Edit} The table of facts gives way to a sentence, with an unrelated reference beside it. */
export const portalConfirmation = {
  change({ $ }) {
    const number = $(".facts strong").text();
    if (!number) return;
    $("h1").text("All done");
    $("title").text("All done");
    $(".success").text(`Claim ${number} has been registered, and is waiting for an assessor.`);
    $(".facts").replaceWith("<p>Questions? Call the partner desk and quote your account, PA-7731.</p>");
  },
};

/** @type {Edit} The green bar gives way to a toast in other words. */
export const djangoConfirmation = {
  change({ $ }) {
    const code = $(".messagelist .success a").text();
    if (!code) return;
    const style =
      "position:fixed;right:24px;bottom:24px;padding:14px 20px;background:#222;color:#fff;border-radius:8px";
    $(".messagelist").remove();
    $("body").append(`<div role="status" style="${style}">Done. ${code} is now on the stock list.</div>`);
  },
};
