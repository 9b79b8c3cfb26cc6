// Forms and dialogs, which show a refusal in place and keep what was typed.

import { fill, h, newId } from "../lib/dom.js";
import { prose } from "../lib/words.js";
import { button, iconButton, notice, toast, whileBusy } from "./ui.js";

/** @typedef {{submit: string, work: () => unknown, look?: string, beside?: Child}} Action */

/** @param {Child} body @param {Action} action */
export function form(body, { submit, work, look = "primary", beside }) {
  const refusal = h("div", { class: "slot", role: "alert" });
  const control = h("button", { class: `button ${look}` }, submit);
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    fill(refusal);
    whileBusy(control, work, (message) =>
      fill(refusal, notice("bad", "", message)).scrollIntoView({ block: "center" }),
    );
  }
  return h("form", { class: "stack", onsubmit }, body, refusal, h("div", "row form-end", beside, control));
}

/** It closes once the action has worked. @param {string} title @param {Child} body @param {Action} action */
export function dialog(title, body, { work, beside, ...action }) {
  const id = newId();
  const close = () => own.close();
  /** @type {HTMLDialogElement} */
  const own = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => own.remove() },
    h("h2", { id }, title),
    form(body, {
      ...action,
      beside: beside ?? button("Cancel", close),
      async work() {
        await work();
        close();
      },
    }),
    iconButton("Close", "close", close),
  );
  document.body.append(own);
  own.showModal();
  return own;
}

/** A button that asks before it does what cannot be undone. @param {string} verb @param {string} what @param {string} effect @param {() => unknown} work */
export const removeButton = (verb, what, effect, work) =>
  button(verb, () => dialog(`${verb} ${what}?`, h("p", "", effect), { submit: verb, look: "danger", work }), {
    look: "quiet",
    name: `${verb} ${what}`,
  });

/** @param {string} title @param {string} advice @param {string} secret */
export function showOnce(title, advice, secret) {
  const text = h("input", {
    readonly: true,
    value: secret,
    "aria-label": title,
    class: "mono",
    onfocus: () => text.select(),
  });
  const copy = async () => {
    await navigator.clipboard.writeText(secret);
    toast("Copied.");
  };
  dialog(title, [h("p", "", prose(`${advice} It is shown only this once.`)), text], {
    submit: "Done",
    work() {},
    beside: isSecureContext && button("Copy", copy),
  });
}
