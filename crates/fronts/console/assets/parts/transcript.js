// A run's steps, each reason beside its screenshot, and the replay that goes through them.

import { fill, h } from "../lib/dom.js";
import { label, prose, span } from "../lib/words.js";
import { fieldList } from "./review.js";
import { pictureOf } from "./screen.js";
import { card, facts, iconButton, tag } from "./ui.js";

const REPLAY_PACE = 900;
/** @type {Record<string, [string, Tone]>} */
const VERDICTS = { allow: ["Allowed", "good"], confirmed: ["Confirmed", "info"], deny: ["Blocked", "bad"] };

/** @param {Step} step */
const details = (step) =>
  card(
    [
      `Step ${step.number}: ${label(step.kind)}`,
      step.error && step.verdict !== "deny" ? tag("Failed", "bad") : tag(...VERDICTS[step.verdict]),
    ],
    facts([
      ["Target", step.target],
      ["Value", step.value],
      ["Result", step.result],
      ["Coordinates", step.point && `${Math.round(step.point.x)}, ${Math.round(step.point.y)}`],
      ["Time", `${new Date(step.started_at).toLocaleTimeString()}, for ${span(step.duration_ms)}`],
      ["Error", step.error && prose(step.error.message)],
    ]),
    step.fields.length > 0 && fieldList(step.fields),
  );

/** @param {{agent_id: string, id: string}} run @param {(steps: Step[]) => void} picture Shows the last of these. @param {AbortSignal} signal */
export function transcript(run, picture, signal) {
  /** @type {Step[]} */
  let steps = [];
  let [chosen, timer] = [-1, 0];
  const list = h("ol", { class: "transcript", tabindex: 0, "aria-label": "Steps taken" });
  const detail = h("div", "slot");
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    class: "grow",
    min: 1,
    "aria-label": "Step",
    oninput: () => pick(slider.valueAsNumber - 1),
  });
  const [toggle, place] = [h("span", "slot"), h("small", "figure")];

  /** @param {number} index */
  function choose(index) {
    chosen = Math.min(Math.max(index, 0), steps.length - 1);
    for (const [at, row] of list.querySelectorAll("button").entries())
      row.ariaCurrent = at === chosen ? "step" : null;
    picture(steps.slice(0, chosen + 1));
    if (chosen < 0) return;
    reveal(chosen);
    slider.value = `${chosen + 1}`;
    fill(place, `${chosen + 1} of ${steps.length}`);
    fill(detail, details(steps[chosen]));
  }

  /** Scrolls the list, and never the page. @param {number} index */
  function reveal(index) {
    const { offsetTop, offsetHeight } = /** @type {HTMLElement} */ (list.children[index]);
    list.scrollTop = Math.min(
      offsetTop,
      Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight),
    );
  }

  /** @param {boolean} isPlaying */
  function play(isPlaying) {
    clearInterval(timer);
    const hadFocus = toggle.contains(document.activeElement);
    const control = iconButton(isPlaying ? "Pause" : "Replay", isPlaying ? "pause" : "play", () =>
      play(!isPlaying),
    );
    fill(toggle, control);
    if (hadFocus) control.focus();
    if (!isPlaying) return;
    if (chosen === steps.length - 1) choose(0);
    timer = setInterval(() => (chosen < steps.length - 1 ? choose(chosen + 1) : play(false)), REPLAY_PACE);
  }

  /** @param {number} index */
  function pick(index) {
    play(false);
    choose(index);
  }

  /** @param {Step} step @param {number} index */
  const row = (step, index) =>
    h(
      "li",
      "",
      h(
        "button",
        { type: "button", onclick: () => pick(index) },
        h("span", `number ${step.error ? "bad" : ""}`, step.number),
        h(
          "span",
          "grow",
          h("span", "reason", step.reason || label(step.kind)),
          h("small", "", h("b", "", label(step.kind)), ` ${step.target}`, step.value && ` · ${step.value}`),
          step.error && h("small", "fault", prose(step.error.message)),
        ),
        step.has_screenshot &&
          h("img", { src: pictureOf(run, step), alt: "", loading: "lazy", width: 88, height: 55 }),
      ),
    );

  play(false);
  signal.addEventListener("abort", () => clearInterval(timer));
  return {
    list,
    detail,
    controls: h(
      "div",
      "row replay",
      toggle,
      iconButton("Previous step", "left", () => pick(chosen - 1)),
      slider,
      iconButton("Next step", "right", () => pick(chosen + 1)),
      place,
    ),
    /** Redraws from the first step that differs, since a screenshot may come after its step. @param {Step[]} now @param {boolean} hasEnded */
    show(now, hasEnded) {
      const from = now.findIndex((step, index) => JSON.stringify(step) !== JSON.stringify(steps[index]));
      steps = now;
      slider.max = `${steps.length}`;
      if (from >= 0) {
        for (const old of [...list.children].slice(from)) old.remove();
        list.append(...steps.slice(from).map((step, index) => row(step, from + index)));
        reveal(steps.length - 1);
      }
      if (hasEnded && (from >= 0 || chosen < 0 || !list.querySelector("[aria-current]")))
        requestAnimationFrame(() => choose(steps.length - 1));
    },
  };
}
