// Lends the live screen to the owner of the run's account, as for a sign-in or a CAPTCHA.

import { API, post, runs } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { fieldsOf } from "./fields.js";
import { form } from "./forms.js";
import { button, messageOf, toast } from "./ui.js";

const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];
const SCROLL_REST = 400;

/** @param {{agent_id: string, id: string}} run @param {ReturnType<typeof import("./screen.js").screen>} screen @param {AbortSignal} signal */
export function takeOver(run, { glass, picture, pointAt }, signal) {
  const element = h("div", "stack");
  const path = `${runs.api(run)}/screen`;
  /** @type {AbortController | undefined} */
  let holding;
  let last = Promise.resolve();
  let scrolledAt = 0;

  /** One after another, so that her keys arrive in order. @param {Model} gesture */
  function act(gesture) {
    last = last.then(() => post(path, gesture)).catch((error) => toast(messageOf(error), "bad"));
    return last;
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    const { key } = event;
    const isChord = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (MODIFIERS.includes(key) || key === "Dead" || (isChord && key === "v")) return;
    event.preventDefault();
    if (key === "Escape") element.querySelector("button")?.focus();
    else if (key.length === 1 && !isChord) act({ kind: "type", text: key });
    else
      act({
        kind: "key",
        keys: [isChord && "Control", event.shiftKey && "Shift", key].filter(Boolean).join("+"),
      });
  }

  /** @param {WheelEvent} event */
  function scroll(event) {
    event.preventDefault();
    if (event.timeStamp - scrolledAt < SCROLL_REST) return;
    scrolledAt = event.timeStamp;
    act({ kind: "scroll", way: event.deltaY > 0 ? "down" : "up" });
  }

  async function take() {
    holding = new AbortController();
    const until = { signal: holding.signal };
    try {
      while (!(await post(path, { kind: "take_over" })) && !until.signal.aborted)
        fill(element, h("p", "muted", "The run is in a long step. The controls are yours when that ends."));
    } catch (error) {
      letGo();
      throw error;
    }
    if (until.signal.aborted) return act({ kind: "hand_back" });
    picture.addEventListener("click", (event) => act({ kind: "click", ...pointAt(event) }), until);
    glass.addEventListener("keydown", press, until);
    glass.addEventListener("wheel", scroll, until);
    glass.addEventListener(
      "paste",
      (event) => act({ kind: "type", text: event.clipboardData?.getData("text") }),
      until,
    );
    Object.assign(glass, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The run's screen. Escape leaves it.",
    }).focus();
    // A phone shows its keyboard only for a field.
    const typed = { text: "" };
    /** @type {HTMLFormElement} */
    const typing = form(
      fieldsOf(typed).secret("text", "Or type here", { required: true, autocomplete: "off" }),
      {
        submit: "Type it",
        look: "",
        work: () => act({ kind: "type", text: typed.text }).then(() => typing.reset()),
      },
    );
    typing.className = "row inline";
    fill(
      element,
      h(
        "div",
        "row",
        h(
          "p",
          "grow",
          h("strong", "", "You have the controls. "),
          "Click and type on the screen. Your keys are not recorded.",
        ),
        button("Hand back", () => act({ kind: "hand_back" }).then(letGo), { look: "primary" }),
      ),
      typing,
    );
  }

  function letGo() {
    holding?.abort();
    holding = undefined;
    for (const name of ["tabindex", "role", "aria-label"]) glass.removeAttribute(name);
    fill(
      element,
      h(
        "div",
        "row",
        h("p", "muted grow", "Need to sign in, or to solve a CAPTCHA?"),
        button("Take over", take, { icon: "pointer" }),
      ),
    );
  }

  // Leaving the page would otherwise hold the run still for ever.
  function leave() {
    if (holding) navigator.sendBeacon(API + path, JSON.stringify({ kind: "hand_back" }));
    holding?.abort();
  }
  signal.addEventListener("abort", leave);
  addEventListener("pagehide", leave, { signal });
  letGo();
  return { element, letGo };
}
