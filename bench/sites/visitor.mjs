// Fills in a site's own forms over HTTP, so that entries can be made without the product.

import assert from "node:assert/strict";
import { load } from "cheerio";

const MAX_REDIRECTS = 5;

export class Visitor {
  /** @type {Map<string, string>} */
  #cookies = new Map();
  #base;

  /** @param {string} base */
  constructor(base) {
    this.#base = base;
  }

  /**
   * Sends the form at `path` that has the first of `values`. Other fields keep what the page put there.
   * @param {string} path
   * @param {Record<string, unknown>} values A list takes an option's text. `false` unticks a box.
   */
  async submit(path, values) {
    const { url, $ } = await this.#open(new URL(path, this.#base));
    const form = $(`form:has([name="${Object.keys(values)[0]}"])`).last();
    assert(form.length, `${url} has no form with ${Object.keys(values)[0]}`);
    const body = new URLSearchParams();
    for (const { name, value } of form.serializeArray()) body.append(name, value);
    for (const [name, value] of Object.entries(values)) {
      const options = form.find(`select[name="${name}"] option`);
      const option = options.filter((_, it) => $(it).text().trim() === value);
      if (value === false) body.delete(name);
      else body.set(name, option.attr("value") ?? `${value ?? ""}`);
    }
    const headers = { origin: url.origin, referer: url.href };
    await this.#open(new URL(form.attr("action") ?? "", url), { method: "POST", body, headers });
  }

  /**
   * The address of the link with this text.
   * @param {string} path
   * @param {string} text
   */
  async link(path, text) {
    const { url, $ } = await this.#open(new URL(path, this.#base));
    const link = $("a").filter((_, it) => $(it).text() === text);
    assert(link.length, `${url} has no link called ${text}`);
    return new URL(link.attr("href") ?? "", url).href;
  }

  /**
   * @param {URL} url
   * @param {RequestInit} request
   */
  async #open(url, request = {}) {
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const cookie = [...this.#cookies.values()].join("; ");
      const headers = { ...request.headers, cookie, connection: "close" };
      const reply = await fetch(url, { ...request, headers, redirect: "manual" });
      for (const set of reply.headers.getSetCookie()) this.#cookies.set(set.split("=")[0], set.split(";")[0]);
      const [page, next] = [await reply.text(), reply.headers.get("location")];
      if (!next) return { url, $: load(page) };
      [url, request] = [new URL(next, url), {}];
    }
    throw new Error(`${url} keeps redirecting`);
  }
}
