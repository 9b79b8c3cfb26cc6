// Times, numbers and statuses as people read them, in the viewer's own time zone.

import { reworded } from "./advice.js";
import { h } from "./dom.js";

/** @type {Record<string, [string, Tone]>} */
export const STATUSES = {
  queued: ["Queued", "plain"],
  running: ["Running", "info"],
  needs_input: ["Waiting for user", "warn"],
  completed: ["Completed", "good"],
  rehearsed: ["Rehearsed", "info"],
  skipped: ["Skipped", "plain"],
  failed: ["Failed", "bad"],
  blocked: ["Blocked", "bad"],
  cancelled: ["Stopped", "plain"],
  unknown: ["Unknown", "warn"],
  pending: ["Waiting", "warn"],
  approved: ["Yes", "good"],
  declined: ["No", "bad"],
  expired: ["Not answered", "plain"],
};

/** @param {{status: string}} work */
export const isActive = ({ status }) => ["queued", "running", "needs_input"].includes(status);

/** `serial_number` becomes "Serial number". @param {string} name */
export const label = (name) => name.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** Two names are the same if these are. @param {string} name */
export const plainName = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);

/** @param {number} dollars */
export const money = (dollars) =>
  dollars.toLocaleString(undefined, {
    style: "currency",
    currency: "USD",
    maximumFractionDigits: dollars < 1 ? 4 : 2,
  });

/** @param {number} milliseconds */
export function span(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  if (seconds < 1) return `${Math.max(0, Math.round(milliseconds))} ms`;
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {string} time */
export function when(time, hasSeconds = false) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const text = date.toLocaleString(undefined, {
    year,
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    second: hasSeconds ? "2-digit" : undefined,
  });
  return h(
    "time",
    { datetime: time, title: date.toLocaleString(undefined, { dateStyle: "full", timeStyle: "long" }) },
    text,
  );
}

/** @param {string | null} from @param {string | null} to With none, now. */
const between = (from, to) =>
  span((to ? Date.parse(to) : Date.now()) - (from ? Date.parse(from) : Date.now()));

/** It ticks while either end is now. @param {string | null} from @param {string | null} to */
export const duration = (from, to) =>
  h(
    "span",
    { class: from && to ? "figure" : "figure ticking", "data-from": from, "data-to": to },
    between(from, to),
  );

setInterval(() => {
  for (const clock of document.querySelectorAll(".ticking")) {
    clock.textContent = between(clock.getAttribute("data-from"), clock.getAttribute("data-to"));
  }
}, 1000);

/** The server's messages put names in backticks. @param {string} message */
export const prose = (message) =>
  reworded(message)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? h("code", "", part) : part));

/** An output of any type. @param {unknown} value @returns {string} */
export function valueText(value) {
  if (Array.isArray(value)) return value.map(valueText).join("\n");
  if (value && typeof value === "object") return Object.values(value).map(valueText).join(" · ");
  return typeof value === "boolean" ? (value ? "Yes" : "No") : String(value ?? "");
}
