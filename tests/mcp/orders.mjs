// An order desk on the official SDK, which answers both eras of the protocol. A test may change its tools.

import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

const PAGE = 2;
const orderNumber = { type: "string", description: "The order's number, such as ORD-1001." };
const byNumber = { type: "object", properties: { order_number: orderNumber }, required: ["order_number"] };
const said = (text, more) => ({ content: [{ type: "text", text }], ...more });

const definitions = () => [
  {
    name: "look_up_order",
    description: "Looks up an order by its number, and returns its serial number, purchase date and amount.",
    inputSchema: byNumber,
  },
  {
    name: "refund_order",
    description: "Refunds an order to its customer.",
    // It is a write, whatever it hints.
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      $defs: { money: { type: "number", exclusiveMinimum: 0 } },
      properties: { order_number: orderNumber, amount: { $ref: "#/$defs/money" } },
      required: ["order_number", "amount"],
    },
  },
  { name: "get_invoice", description: "Gives an order's invoice.", inputSchema: byNumber },
];

/**
 * @param {{key?: string, oauth?: boolean, pages?: boolean}} options `key` must come as `X-Api-Key` or `?key=`.
 */
export async function startOrders({ key, oauth, pages } = {}) {
  const http = createServer().listen(0, "127.0.0.1");
  await once(http, "listening");
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  const authority = oauth && (await (await import("./authority.mjs")).startAuthority(url));
  let tools = definitions();
  const orders = { "ORD-1001": { serial_number: "SN-001", purchase_date: "2026-03-14", amount: 101 } };
  const answers = {};
  const calls = [];
  const spent = {};

  function answer({ name, arguments: { order_number: number } = {} }) {
    if (answers[name]) return answers[name];
    const order = orders[number];
    if (!order) return said(`There is no order ${number}.`, { isError: true });
    if (name === "refund_order") return said(`Refunded ${number}.`);
    if (name === "look_up_order") return said(JSON.stringify(order), { structuredContent: order });
    return { content: [{ type: "resource_link", name: "Invoice", uri: `orders://invoices/${number}` }] };
  }

  const mcp = createMcpHandler(() => {
    const server = new Server(
      { name: "orders", version: "1" },
      { capabilities: { tools: {}, resources: {} } },
    );
    server.setRequestHandler("tools/list", ({ params }) => {
      const start = Number(params?.cursor ?? 0);
      const end = pages ? start + PAGE : tools.length;
      const nextCursor = end < tools.length ? String(end) : undefined;
      // A client that believed this would miss a change.
      return { tools: tools.slice(start, end), nextCursor, ttlMs: 3_600_000, cacheScope: "public" };
    });
    server.setRequestHandler("tools/call", ({ params }) =>
      answers[params.name] === "never" ? new Promise(() => {}) : answer(params),
    );
    server.setRequestHandler("resources/read", ({ params: { uri } }) => ({
      contents: [{ uri, text: `Invoice for ${uri.split("/").pop()}` }],
    }));
    return server;
  });
  const handle = toNodeHandler(mcp);

  http.on("request", async (request, response) => {
    const start = performance.now();
    const { pathname, searchParams } = new URL(request.url, url);
    if (authority && pathname.startsWith("/.well-known/")) return authority.describe(response);
    if (key && ![request.headers["x-api-key"], searchParams.get("key")].includes(key)) {
      return response.writeHead(401).end();
    }
    const text = Buffer.concat(await request.toArray()).toString();
    const body = text ? JSON.parse(text) : undefined;
    response.on("finish", () => Object.assign(spent, { [body?.method]: performance.now() - start }));
    const call = body?.method === "tools/call" && body.params;
    const scope = call?.name === "refund_order" ? "orders:write" : "orders:read";
    const user = authority ? await authority.admit(request, response, scope) : null;
    if (authority && !user) return;
    if (call) calls.push({ name: call.name, arguments: call.arguments, user });
    if (call && answers[call.name] === "hang up") return response.destroy();
    await handle(request, response, body);
  });

  return {
    url,
    issuer: authority?.issuer,
    calls: () => calls,
    /** Milliseconds, for the last request of each method. */
    spent: () => spent,
    /** Adds the tool if it is new. `null` removes it. */
    change(name, parts) {
      const old = tools.find((tool) => tool.name === name) ?? { name, inputSchema: { type: "object" } };
      tools = [...tools.filter((tool) => tool !== old), ...(parts ? [{ ...old, ...parts }] : [])];
    },
    stock: (number, order) => void Object.assign(orders, { [number]: order }),
    /** A result, `never` or `hang up`. */
    answer: (name, result) => void Object.assign(answers, { [name]: result }),
    authority: (name, ...rest) => authority[name](...rest),
  };
}
