// Form fields. Each reads and writes one place in a model, such as `access.websites`. An empty one writes null.

import { h, newId } from "../lib/dom.js";
import { label, prose } from "../lib/words.js";

/** @typedef {{hint?: string} & Model} Options A hint, and the control's own attributes. */
/** @typedef {string[] | Record<string, string>} Choices Values, or each value with its text. */

/** @param {Choices} choices */
const pairsOf = (choices) =>
  Array.isArray(choices) ? choices.map((value) => [value, label(value)]) : Object.entries(choices);

/** @param {string} text */
const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {Model} model */
export function fieldsOf(model) {
  /** @param {string} path @returns {any} */
  const read = (path) => path.split(".").reduce((value, name) => value?.[name], model);

  /** @param {string} path @param {unknown} value */
  function write(path, value) {
    const names = path.split(".");
    let holder = model;
    for (const name of names.slice(0, -1)) {
      holder[name] ??= {};
      holder = holder[name];
    }
    holder[names[names.length - 1]] = value;
  }

  /**
   * @param {"input" | "textarea" | "select"} tag @param {string} path @param {string} title @param {Options} options
   * @param {unknown} shown @param {(text: string) => unknown} parse @param {Child} [children]
   */
  function field(tag, path, title, { hint, ...attributes }, shown, parse, children) {
    const id = newId();
    const control = h(tag, { id, "aria-describedby": hint && `${id}-hint`, ...attributes }, children);
    control.value = String(shown ?? "");
    control.addEventListener("input", () => write(path, control.value ? parse(control.value) : null));
    return h(
      "div",
      "field",
      h("label", { for: id }, title),
      control,
      hint && h("small", { id: `${id}-hint` }, prose(hint)),
    );
  }

  /** @param {string} text @param {boolean} checked @param {(checked: boolean) => void} change @param {string} [hint] */
  function box(text, checked, change, hint) {
    /** @type {HTMLInputElement} */
    const control = h("input", { type: "checkbox", checked, oninput: () => change(control.checked) });
    return h("label", "check", control, h("span", "", text, hint && h("small", "", prose(hint))));
  }

  /** @typedef {(path: string, title: string, options?: Options) => HTMLElement} Maker */
  return {
    /** @type {Maker} */
    text: (path, title, options = {}) =>
      field("input", path, title, { autocomplete: "off", ...options }, read(path), String),
    /** @type {Maker} */
    secret: (path, title, options) =>
      field("input", path, title, { type: "password", autocomplete: "new-password", ...options }, "", String),
    /** @type {Maker} */
    number: (path, title, options) =>
      field("input", path, title, { type: "number", min: 1, ...options }, read(path), Number),
    /** @type {Maker} */
    area: (path, title, options) =>
      field("textarea", path, title, { rows: 2, ...options }, read(path), String),
    /** One on each line. @type {Maker} */
    list: (path, title, options) =>
      field(
        "textarea",
        path,
        title,
        { rows: 2, spellcheck: "false", ...options },
        read(path)?.join("\n"),
        linesOf,
      ),
    /** `from: to` on each line. @type {Maker} */
    pairs: (path, title, options) =>
      field(
        "textarea",
        path,
        title,
        { rows: 2, ...options },
        Object.entries(read(path) ?? {})
          .map((pair) => pair.join(": "))
          .join("\n"),
        (text) =>
          Object.fromEntries(linesOf(text).map((line) => [...line.split(/\s*:(?:\s+|(?!.*:))(.*)/), ""])),
      ),
    /** @type {Maker} */
    file(path, title, options = {}) {
      const own = field(
        "input",
        path,
        title,
        { type: "file", ...options },
        "",
        () => own.querySelector("input")?.files?.[0],
      );
      return /** @type {HTMLElement} */ (own);
    },
    /** @param {string} path @param {string} title @param {Choices} choices @param {Options} [options] */
    choice: (path, title, choices, options = {}) =>
      field(
        "select",
        path,
        title,
        options,
        read(path),
        String,
        pairsOf(choices).map(([value, text]) => h("option", { value }, text)),
      ),
    /** @param {string} path @param {string} title @param {string} [hint] */
    check: (path, title, hint) => box(title, read(path), (checked) => write(path, checked), hint),
    /** Any number of the choices. @param {string} path @param {string} title @param {Choices} choices @param {string} [hint] */
    several(path, title, choices, hint) {
      /** @returns {string[]} */
      const chosen = () => read(path) ?? [];
      const boxes = pairsOf(choices).map(([value, text]) =>
        box(text, chosen().includes(value), (checked) =>
          write(path, checked ? [...chosen(), value] : chosen().filter((own) => own !== value)),
        ),
      );
      return h(
        "fieldset",
        "field",
        h("legend", "", title),
        h("div", "chips", boxes),
        hint && h("small", "", prose(hint)),
      );
    },
  };
}

/** A copy without what was left empty. @param {Model} model @returns {Model} */
export const withoutBlanks = (model) => JSON.parse(JSON.stringify(model, (_, value) => value ?? undefined));

/** Fields side by side. @param {Child[]} fields */
export const across = (...fields) => h("div", "across", fields);
