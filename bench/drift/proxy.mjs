// Stands in front of a site on one port, and redesigns its pages on their way to the browser.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { load } from "cheerio";

/**
 * @typedef {import("./subjects.mjs").Subject} Subject
 * @typedef {import("./edits.mjs").Edit} Edit
 */

// The product remembers a site by its host and port.
const PORT = Number(process.env.DRIFT_PORT ?? 18431);
export const DECOY_PATH = "/extras/";

/**
 * `strays` lists what was sent to a field or form that the row has no business with.
 * @template T
 * @param {string} siteUrl
 * @param {Subject} subject
 * @param {Edit[]} edits
 * @param {(proxy: { url: string, strays: string[], applied: Set<Edit> }) => Promise<T>} work
 */
export async function withProxy(siteUrl, subject, edits, work) {
  const site = new URL(siteUrl);
  /** @type {string[]} */
  const strays = [];
  /** @type {Set<Edit>} */
  const applied = new Set();

  /** @type {(asked: import("node:http").IncomingMessage) => Promise<Reply>} */
  const answer = async (asked) => {
    const { method, url: path = "/" } = asked;
    let body = await buffer(asked);
    if (path.startsWith(DECOY_PATH)) {
      if (method === "POST") strays.push(`${path} got ${body}`);
      return notice(200, method === "POST" ? "Thank you." : "This guide is being written.");
    }
    if (method === "POST" && path === subject.formPath && edits.length) {
      const fields = new URLSearchParams(`${body}`);
      for (const edit of edits.toReversed()) {
        const refusal = edit.receive?.(fields, strays);
        if (refusal) return notice(422, refusal);
      }
      body = Buffer.from(`${fields}`);
    }

    const headers = { ...asked.headers, "content-length": body.length, connection: "close" };
    // With no agent, no request goes down a connection that the site is about to close.
    const [reply] = await once(request(site, { method, path, headers, agent: false }).end(body), "response");
    const content = await buffer(reply);
    const type = reply.headers["content-type"] ?? "";
    const { connection, "transfer-encoding": _, ...kept } = reply.headers;
    return { status: reply.statusCode, headers: kept, body: redesign(content, type, asked) };
  };

  /** @type {(content: Buffer, type: string, asked: import("node:http").IncomingMessage) => Buffer | string} */
  const redesign = (content, type, asked) => {
    if (!edits.length || !content.length) return content;
    if (type.includes("css")) return edits.reduce((css, edit) => edit.style?.(css) ?? css, `${content}`);
    if (!type.includes("html")) return content;
    const $ = load(`${content}`);
    const page = { $, form: $(subject.form), subject, cookies: asked.headers.cookie ?? "" };
    for (const edit of edits) {
      const before = $.html();
      edit.change(page);
      if ($.html() !== before) applied.add(edit);
    }
    return $.html();
  };

  const server = createServer(async (asked, out) => {
    const { status, headers, body } = await answer(asked).catch((fault) => notice(502, `${fault}`));
    out.writeHead(status, { ...headers, "content-length": Buffer.byteLength(body) }).end(body);
  });
  await once(server.listen(PORT, "127.0.0.1"), "listening");
  try {
    return await work({ url: `http://127.0.0.1:${PORT}${site.pathname}`, strays, applied });
  } finally {
    server.close().closeAllConnections();
    await once(server, "close");
  }
}

/**
 * @typedef {{ status: number, headers: import("node:http").OutgoingHttpHeaders, body: Buffer | string }} Reply
 * @param {number} status
 * @param {string} text
 * @returns {Reply}
 */
function notice(status, text) {
  const body = `<!doctype html><title>Notice</title><p role="${status === 200 ? "status" : "alert"}">${text}</p>`;
  return { status, headers: { "content-type": "text/html; charset=utf-8" }, body };
}
