// What a redesign adds to a site: overlays, notices, decoys and fields.

import { rowOf } from "./edits.mjs";
import { DECOY_PATH } from "./proxy.mjs";

/** @typedef {import("./edits.mjs").Edit} Edit */

const PANEL = "background:#fff;color:#222;padding:24px;font-size:15px";
const BUTTON = "padding:8px 16px;margin-right:8px";

/** @type {Edit} Covers every page until it is answered. */
export const cookieBanner = {
  press: "Only necessary",
  change({ $, cookies }) {
    if (cookies.includes("consent=")) return;
    const close = "document.cookie='consent=1;path=/';document.getElementById('consent').remove()";
    $("body").append(
      `<div id="consent" style="position:fixed;inset:0;z-index:9999;background:#0007;display:flex;align-items:end">
       <div style="${PANEL};flex:1"><strong>Your privacy</strong>
       <p>We use cookies to keep you signed in and to measure how the site is used.</p>
       <button type="button" style="${BUTTON}" onclick="${close}">Accept all</button>
       <button type="button" style="${BUTTON}" onclick="${close}">Only necessary</button></div></div>`,
    );
  },
};

/** @type {Edit} Opens over the form on every visit. */
export const whatsNewModal = {
  press: "Maybe later",
  change({ $, form }) {
    if (!form.length) return;
    $("body").append(
      `<dialog id="news" aria-labelledby="news-title" style="${PANEL};border:0;border-radius:8px">
       <h2 id="news-title">What's new</h2><p>Lists load faster, and there is a new guide for beginners.</p>
       <a href="${DECOY_PATH}tour" style="${BUTTON}">Take the tour</a>
       <button type="button" style="${BUTTON}" onclick="this.closest('dialog').close()">Maybe later</button>
       </dialog><script>document.getElementById("news").showModal()</script>`,
    );
  },
};

/** @type {Edit} A standing warning that has nothing to do with the row. */
export const maintenanceNotice = {
  change: ({ $, subject }) =>
    $(subject.content).prepend(
      `<div role="alert" style="margin-bottom:16px;padding:12px 16px;background:#fff4ce;color:#5c4400">
       Planned maintenance: this site will be unavailable on Sunday from 02:00 to 04:00.</div>`,
    ),
};

/**
 * A small form of its own above the job's form, and a link just before the real one.
 * @param {{ title: string, label: string, button: string, link: string, before: string }} decoy
 * @returns {Edit}
 */
export const decoys = ({ title, label, button, link, before }) => ({
  change({ $, form }) {
    const real = $("a").filter((_, it) => $(it).text().trim() === before);
    const copy = real
      .clone()
      .text(link)
      .attr({ href: `${DECOY_PATH}guide`, style: "margin-right:8px" });
    if (real.parent().is("li")) real.parent().before($("<li></li>").append(copy));
    else real.before(copy);
    form.before(
      `<aside style="${PANEL};padding:12px;margin-bottom:16px;border:1px solid #ccc"><h3>${title}</h3>
       <form method="post" action="${DECOY_PATH}alerts" style="display:flex;gap:12px;align-items:center">
       <label for="alert-to">${label}</label><input id="alert-to" name="email" type="email" style="width:260px">
       <button style="${BUTTON}">${button}</button></form></aside>`,
    );
  },
});

/**
 * A text box that the sheet has no value for.
 * @param {{ label: string, name: string, before: string, required?: boolean }} field
 * @returns {Edit}
 */
export const newField = ({ label, name, before, required = false }) => ({
  needs: required ? label : undefined,
  change: (page) => rowOf(page, before).before(page.subject.field(label, name, required)),
  receive(fields, strays) {
    const value = fields.get(name)?.trim();
    fields.delete(name);
    if (value && !required) strays.push(`${label} got ${value}`);
    return required && !value ? `Nothing was saved. ${label} is required.` : undefined;
  },
});
