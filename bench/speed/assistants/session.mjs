// What every step-by-step driver offers, and how an assistant would use it.

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} value For a checkbox or radio button, "true".
 * @property {"textbox" | "combobox" | "checkbox" | "radio"} [type] A textbox unless it says otherwise.
 * @property {"username" | "password"} [secret] The part of the stored credential that the value is.
 *
 * @typedef {object} Step One turn of an assistant: some fields, then a click.
 * @property {Field[]} [fields]
 * @property {string} [click]
 * @property {string} shows Text that is on the page only once the step has had its effect.
 * @property {boolean} [controlsOnly] Nothing but controls and headings need be seen afterwards.
 *
 * @typedef {object} Session Each call gives all the text that the assistant would read.
 * @property {(url: string, controlsOnly?: boolean) => Promise<string>} open
 * @property {(step: Step, lineOf: (name: string) => string) => () => Promise<string>} prepare
 *   Finds the step's targets, which is the assistant's work and so not timed.
 * @property {() => Promise<string>} look
 * @property {() => Promise<string>} [finish]
 * @property {() => Promise<unknown>} close
 *
 * @typedef {import("../turns.mjs").Driver & { start(folder: string): Promise<Session> }} Assistant
 */

const EFFECT_LIMIT_MS = 30_000;
const CONTROL = /\b(button|link|textbox|searchbox|spinbutton|combobox|select|checkbox|radio)( \(.*?\))? $/;

/** One driver's view of a page. Targets come from its own observations. */
export class Tab {
  /** @type {string[]} The newest first. */
  #seen = [];

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
  }

  /**
   * @param {string} url
   * @param {Pick<Step, "shows" | "controlsOnly">} page
   */
  open(url, { shows, controlsOnly }) {
    this.#seen = [];
    return this.#until(shows, () => this.session.open(url, controlsOnly));
  }

  /** @param {Step} step */
  take(step) {
    return this.#until(
      step.shows,
      this.session.prepare(step, (name) => this.#lineOf(name)),
    );
  }

  /**
   * After a stale observation it looks again at once, and the clock runs on.
   * @param {string} shows
   * @param {() => Promise<string>} act
   */
  async #until(shows, act) {
    const start = performance.now();
    let text = await act();
    const stale = !text.includes(shows);
    while (!text.includes(shows)) {
      if (performance.now() - start > EFFECT_LIMIT_MS) {
        throw new Error(`"${shows}" never showed. The last observation: ${text.slice(0, 600)}`);
      }
      this.#seen.unshift(text);
      text = await this.session.look();
    }
    const ms = performance.now() - start;
    this.#seen.unshift(text);
    return { ms, stale, text };
  }

  /** @param {string} name */
  #lineOf(name) {
    for (const text of this.#seen) {
      const line = text.split("\n").findLast((line) => {
        const at = line.indexOf(`"${name}"`);
        return at >= 0 && CONTROL.test(line.slice(0, at));
      });
      if (line) return line;
    }
    throw new Error(`No control called "${name}" was observed in: ${this.#seen[0]?.slice(0, 600)}`);
  }
}

/**
 * @param {string} line
 * @param {RegExp} pattern Its first group is the driver's handle for a control.
 */
export function handleIn(line, pattern) {
  const handle = line.match(pattern)?.[1];
  if (!handle) throw new Error(`There is no handle in: ${line}`);
  return handle;
}
