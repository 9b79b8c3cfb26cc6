// A browser's window: the live screen of a run, or one step's picture with its click marked.

import { API, runs } from "../lib/api.js";
import { fill, h, pause, svg } from "../lib/dom.js";
import { empty } from "./ui.js";

/** @typedef {{agent_id: string, id: string}} Named */

/** @param {Named} run @param {Step} step */
export const pictureOf = (run, step) => `${API}${runs.api(run)}/steps/${step.number}/screenshot`;

/** @param {Step[]} steps */
export const lastAddress = (steps) => steps.findLast(({ url }) => url)?.url;

export function screen() {
  const picture = h("img", { alt: "", hidden: true });
  const marks = svg("svg", { "aria-hidden": "true" });
  const blank = h("div", "blank");
  const [address, mode] = [h("span", "address"), h("span", "mode")];
  const glass = h("div", "glass", picture, marks, blank);
  // A picture has no natural width while its next frame loads, which is much of the time.
  let frameWidth = 0;
  picture.addEventListener("load", () => {
    frameWidth = picture.naturalWidth;
    marks.setAttribute("viewBox", `0 0 ${picture.naturalWidth} ${picture.naturalHeight}`);
    picture.hidden = false;
    fill(blank);
  });
  /** @type {Named | undefined} */
  let watched;
  let isWatching = false;

  /** @param {string} source @param {string} alt @param {Step["point"]} point */
  function display(source, alt, point) {
    if (picture.src.startsWith("blob:")) URL.revokeObjectURL(picture.src);
    Object.assign(picture, { src: source, alt });
    fill(marks, point && [26, 9].map((r) => svg("circle", { cx: point.x, cy: point.y, r })));
  }

  /** @param {string} title @param {string} why */
  function explain(title, why) {
    picture.hidden = true;
    fill(marks);
    fill(blank, empty("screen", title, why));
  }

  /** Asks for each frame as soon as the last has come. @param {AbortSignal} signal */
  async function poll(signal) {
    isWatching = true;
    while (watched && !signal.aborted) {
      const reply = document.hidden
        ? null
        : await fetch(`${API}${runs.api(watched)}/screen`).catch(() => null);
      const frame = reply?.ok && (await reply.blob().catch(() => null));
      if (reply?.status === 422) {
        explain("No live screen", "This tool may take no screenshots.");
        watched = undefined;
      } else if (frame && watched) {
        display(URL.createObjectURL(frame), "The run's screen, live", null);
        await picture.decode().catch(() => {});
      } else await pause(200);
    }
    isWatching = false;
  }

  return {
    picture,
    glass,
    /** Where a click on the picture falls on the run's own screen. @param {MouseEvent} event */
    pointAt({ clientX, clientY }) {
      const box = picture.getBoundingClientRect();
      const scale = frameWidth / box.width;
      return { x: Math.round((clientX - box.x) * scale), y: Math.round((clientY - box.y) * scale) };
    },
    element: h("div", "screen", h("div", "bar", h("span", "lights"), address, mode), glass),
    /** @param {Named | undefined} run With none, the last frame stays. @param {AbortSignal} signal */
    watch(run, signal, url = "") {
      watched = run;
      fill(address, url);
      fill(mode, h("span", "tag status bad running", "Live"));
      if (picture.hidden && !blank.hasChildNodes())
        explain("No screen yet", "It shows here once the run has started.");
      if (!isWatching) poll(signal);
    },
    /** One frame, for a run that stands still. @param {Named} run */
    showNow(run) {
      picture.addEventListener("error", () => explain("No picture", "Open the run to see its steps."));
      display(`${API}${runs.api(run)}/screen`, "The run's screen", null);
    },
    /** A step with no picture of its own shows the last one before it. @param {Named} run @param {Step[]} steps Up to the one to show. */
    showLast(run, steps) {
      watched = undefined;
      const [step, pictured] = [steps.at(-1), steps.findLast((own) => own.has_screenshot)];
      fill(address, lastAddress(steps));
      fill(mode);
      if (pictured)
        display(pictureOf(run, pictured), `The screen at step ${pictured.number}`, step?.point ?? null);
      else
        explain("No picture", step ? "No screenshot was kept up to this step." : "This run took no steps.");
    },
  };
}
