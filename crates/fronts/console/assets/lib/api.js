// Calls to the API, and the addresses of its records.

export const API = "/api/v1";

export class Refusal extends Error {
  /** @param {Problem & {status: number}} error */
  constructor({ code, message, status }) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** @param {string} method @param {string} path @param {Model | Blob} [body] */
export async function request(method, path, body) {
  const isJson = body && !(body instanceof Blob);
  const response = await fetch(API + path, {
    method,
    headers: isJson ? { "content-type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Refusal({
      code: "OFFLINE",
      status: 0,
      message: "The server cannot be reached. Check that it is running, and try again.",
    });
  });
  if (response.ok) return response;
  const { status } = response;
  if (status === 401 && path !== "/sign-in" && !path.startsWith("/me")) dispatchEvent(new Event("signedout"));
  const unread = { error: { code: "", status, message: `The server answered ${status}. Try again.` } };
  throw new Refusal((await response.json().catch(() => unread)).error ?? unread.error);
}

/** @param {string} method @param {string} path @param {Model | Blob} [body] @returns {Promise<any>} */
export const send = async (method, path, body) => (await (await request(method, path, body)).json()).data;

/** @param {string} path */
export const get = (path) => send("GET", path);

/** @param {string} path @param {Model} [body] */
export const post = (path, body = {}) => send("POST", path, body);

/** @param {Model} query Empty values are left out. */
export const search = (query) =>
  `?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;

/** @param {string} path @param {Model} [query] @returns {Promise<Listing<any>>} */
export async function list(path, query = {}) {
  const { data, meta } = await (await request("GET", path + search(query))).json();
  return { items: data, cursor: meta.pagination.cursor };
}

/** Every page of a list. @param {string} path @param {Model} [query] @returns {Promise<any[]>} */
export async function all(path, query = {}) {
  const { items, cursor } = await list(path, { ...query, limit: 1000 });
  return cursor ? [...items, ...(await all(path, { ...query, cursor }))] : items;
}

/** @param {File} file @param {string} [beside] The sheet that names it. @returns {Promise<string>} */
export const upload = async (file, beside) =>
  (await send("POST", `/uploads${search({ name: file.name, beside })}`, file)).id;

/** @param {string} inApi @param {string} inConsole */
const addresses = (inApi, inConsole) => ({
  /** @param {{agent_id: string}} owner */
  all: ({ agent_id }) => `/agents/${agent_id}/${inApi}`,
  /** @param {{agent_id: string, id: string}} record */
  api: ({ agent_id, id }) => `/agents/${agent_id}/${inApi}/${id}`,
  /** @param {{agent_id: string, id: string}} record */
  page: ({ agent_id, id }) => `/agents/${agent_id}/${inConsole}/${id}`,
});

export const tools = addresses("computer-use-tools", "tools");
export const runs = addresses("computer-use/sessions", "runs");
export const conversations = addresses("conversations", "conversations");
export const batches = addresses("computer-use/batches", "batches");

/** The record that the page's address names. @param {Visit} visit */
export const named = ({ at }) => ({ agent_id: at.agent, id: at.id });

/** @param {Order} order */
export const toolOf = ({ agent_id, tool_id }) => ({ agent_id, id: tool_id });

/** Its tool, unless that is gone, or she is here only to review. @param {Order} order @param {Person} me @returns {Promise<Tool | null>} */
export const toolSeenBy = async (order, me) =>
  hasRole(me, "administrator") || [order.requester, order.account].includes(me.email)
    ? get(tools.api(toolOf(order))).catch(() => null)
    : null;

const ROLES = ["user", "reviewer", "maker", "administrator"];

/** It decides only what is offered: the server checks every call. @param {Person} person @param {Role} role */
export const hasRole = (person, role) => ROLES.indexOf(person.role) >= ROLES.indexOf(role);

/** @param {Person} person @param {string} owner */
export const mayEdit = (person, owner) =>
  hasRole(person, "administrator") || (hasRole(person, "maker") && person.email === owner);
