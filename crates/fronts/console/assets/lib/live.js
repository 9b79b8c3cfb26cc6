// Keeps pages current from the server's events.

import { API, get } from "./api.js";
import { inTurn } from "./dom.js";

/** @typedef {{type: string, data: Model}} News */

/** @type {Set<(news?: News) => void>} */
const listeners = new Set();
/** @type {EventSource | undefined} */
let stream;

/** With no news, anything may have changed. @param {News} [news] */
export function announce(news) {
  for (const listener of listeners) listener(news);
}

/** A hidden tab lets go, since a browser allows only six connections to one server. */
export function listen() {
  stream?.close();
  if (document.hidden) return;
  const own = new EventSource(`${API}/events`);
  stream = own;
  own.onmessage = (message) => announce(JSON.parse(message.data));
  own.onopen = () => {
    document.body.classList.remove("offline");
    announce();
  };
  own.onerror = () => {
    document.body.classList.add("offline");
    // The browser tries again by itself unless it was refused. A call shows whether she is signed out.
    if (own.readyState === EventSource.CLOSED)
      setTimeout(() => get("/agents?limit=1").then(listen, own.onerror), 2000);
  };
}

/**
 * Runs `refresh` now, and again after each event that matters, until `signal` aborts.
 * @param {AbortSignal} signal @param {(news: News) => boolean} matters @param {() => Promise<unknown>} refresh
 */
export async function keepFresh(signal, matters, refresh, rest = 250) {
  const first = refresh();
  // A later failure leaves what is shown, and the next event tries again.
  const again = inTurn(() => first.then(refresh).catch(() => {}), rest);
  /** @param {News} [news] */
  const listener = (news) => (!news || matters(news)) && again();
  if (!signal.aborted) listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  await first;
}

/** @param {string} kind @returns {(news: News) => boolean} */
export const about = (kind) => (news) => news.type.startsWith(`${kind}.`);
