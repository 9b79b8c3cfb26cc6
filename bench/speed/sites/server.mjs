// A loopback server for the benchmark's own sites, which keeps what they are sent.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { text } from "node:stream/consumers";

/**
 * @typedef {import("../../sites/site.mjs").Entry} Entry
 * @typedef {Pick<import("../../sites/site.mjs").Site, "url" | "kinds" | "records" | "stop">
 *   & { username?: string, password?: string }} Site
 * @typedef {{ status?: number, headers: Record<string, string>, body?: string | Buffer }} Reply
 * @typedef {{ query: URLSearchParams, body: string, keep(fields: object): string }} Visit
 * @typedef {Reply | ((visit: Visit) => Reply | Promise<Reply>)} Route
 */

/**
 * @param {{ kind: string, key: string, prefix: string }} record What the site keeps, and how its numbers begin.
 * @param {Record<string, Route>} routes By method and path, as in "GET /".
 * @returns {Promise<Site>}
 */
export async function serve({ kind, key, prefix }, routes) {
  /** @type {Entry[]} */
  const records = [];
  /** @param {object} fields */
  const keep = (fields) => {
    const id = `${prefix}-${1001 + records.length}`;
    records.push({ ...fields, kind, id });
    return id;
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "/", "http://127.0.0.1");
    const route = routes[`${request.method} ${pathname}`] ?? { status: 404, headers: {} };
    try {
      const reply =
        typeof route === "function" ? await route({ query, body: await text(request), keep }) : route;
      response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
    } catch (error) {
      response.writeHead(400).end(`${error}`);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}/`,
    kinds: { [kind]: { key, blank: {} } },
    records: async () => [...records],
    stop() {
      server.close().closeAllConnections();
      return once(server, "close");
    },
  };
}

/** @param {string} body */
export function html(body) {
  return { headers: { "content-type": "text/html; charset=utf-8" }, body };
}

/** @param {unknown} value */
export function json(value) {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

/** @param {string | URL} path A page, or a library, which may be cached as on a real site. */
export function file(path) {
  const body = readFileSync(path, "utf8");
  if (extname(`${path}`) === ".html") return html(body);
  const type = extname(`${path}`) === ".css" ? "text/css" : "text/javascript";
  return { headers: { "content-type": type, "cache-control": "max-age=3600" }, body };
}
