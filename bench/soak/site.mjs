// A claims site with a sign-in, a form and a look-up, which keeps its own record and misbehaves when told to.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * @typedef {{ serial: string, customer: string, amount: string }} Values
 * @typedef {Values & { number: string }} Claim
 * @typedef {(typeof MOMENTS)[number]} Moment
 * @typedef {{ fail(): void, hangUp(): void, signOut(): void }} Visit What can be done to one request.
 * @typedef {(moment: Moment, visit: Visit) => Promise<void>} Meddler
 */

export const MOMENTS = /** @type {const} */ ([
  "at the form",
  "before saving",
  "after saving",
  "at the receipt",
  "at the look-up",
]);
export const ACCOUNT = { username: "clerk", password: "password-of-the-soak" };

const SIGN_IN = `<h1>Sign in</h1><form method="post" action="/sign-in">
  <p><label>Username <input name="username"></label>
  <p><label>Password <input name="password" type="password"></label>
  <p><button>Sign in</button></form>`;
const MENU = `<nav><a href="/new">New claim</a> <a href="/claims">Claims</a> <a href="/sign-out">Sign out</a></nav>`;
const FORM = `${MENU}<h1>New claim</h1><form method="post" action="/save">
  <p><label>Serial number <input name="serial"></label>
  <p><label>Customer <input name="customer"></label>
  <p><label>Amount <input name="amount"></label>
  <p><button>Submit</button></form>`;
const SEARCH = `${MENU}<h1>Claims</h1>
  <form><input type="search" name="q" aria-label="Search"><button>Search</button></form>`;

/** @param {Claim[]} found */
function results(found) {
  const rows = found.map(({ number, serial, amount }) => `<tr><td>${number}<td>${serial}<td>${amount}`);
  const table = `<table><tr><th>Claim number<th>Serial number<th>Amount${rows.join("")}</table>`;
  return found.length ? table : "<p>No claims found.</p>";
}

/** @param {Meddler} meddle */
export async function startSite(meddle) {
  /** @type {Claim[]} */
  const claims = [];
  const sessions = new Set();

  const server = createServer(async (request, reply) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const fields = Object.fromEntries(new URLSearchParams(body));
    const show = (/** @type {string} */ html, status = 200) =>
      reply
        .writeHead(status, { "content-type": "text/html; charset=utf-8" })
        .end(`<title>Portal</title>${html}`);
    const goTo = (/** @type {string} */ location) => reply.writeHead(303, { location }).end();
    const askToSignIn = () => goTo(`/sign-in?next=${request.method === "GET" ? request.url : "/new"}`);

    /** Says whether the request is still to be answered. @param {Moment} moment */
    async function survives(moment) {
      let isOver = false;
      const ending = (/** @type {() => unknown} */ end) => () => {
        isOver = true;
        end();
      };
      await meddle(moment, {
        fail: ending(() => show("<h1>Internal Server Error</h1>", 500)),
        hangUp: ending(() => request.socket.destroy()),
        signOut: ending(() => {
          sessions.clear();
          askToSignIn();
        }),
      });
      return !isOver;
    }

    if (pathname === "/sign-in") {
      if (fields.username !== ACCOUNT.username || fields.password !== ACCOUNT.password)
        return show(SIGN_IN.replace("/sign-in", request.url ?? ""));
      const session = `session=${randomUUID()}`;
      sessions.add(session);
      reply.setHeader("set-cookie", session);
      return goTo(searchParams.get("next") ?? "/new");
    }
    if (pathname === "/favicon.ico") return show("", 404);
    if (!sessions.has(request.headers.cookie)) return askToSignIn();
    if (pathname === "/new") return (await survives("at the form")) && show(FORM);
    if (pathname === "/save") {
      if (!(await survives("before saving"))) return;
      const { serial, customer, amount } = fields;
      const number = `WC-${1001 + claims.length}`;
      claims.push({ number, serial, customer, amount });
      return (await survives("after saving")) && goTo(`/receipt?number=${number}`);
    }
    if (pathname === "/receipt") {
      const receipt = `${MENU}<h1>Thank you</h1><p>Claim number: ${searchParams.get("number")}</p>`;
      return (await survives("at the receipt")) && show(receipt);
    }
    if (pathname !== "/claims") return show("<h1>Not found</h1>", 404);
    const wanted = searchParams.get("q");
    if (!wanted) return show(SEARCH);
    if (await survives("at the look-up"))
      show(SEARCH + results(claims.filter(({ serial }) => serial === wanted)));
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}`, claims, stop: () => server.close().closeAllConnections() };
}
