// The client that the conformance suite starts. It does through Steadyhand's API what a person would do:
// add the server, connect when told to, enable each tool, and call it.

import assert from "node:assert/strict";

const { STEADYHAND_URL, STEADYHAND_TOKEN, MCP_CONFORMANCE_SCENARIO, MCP_CONFORMANCE_CONTEXT } = process.env;
const { client_id, client_secret, toolCalls } = JSON.parse(MCP_CONFORMANCE_CONTEXT ?? "{}");
const headers = { authorization: `Bearer ${STEADYHAND_TOKEN}` };
const SAMPLES = { number: 2, integer: 2, boolean: true, string: "sample" };
let signIns = 0;

async function api(path, body) {
  const request = { headers, method: body ? "POST" : "GET", body: JSON.stringify(body), redirect: "manual" };
  const reply = await fetch(`${STEADYHAND_URL}/api/v1${path}`, request);
  const { data, error } = reply.status === 303 ? {} : await reply.json();
  if (error) throw Object.assign(new Error(error.message), { code: error.code });
  return data;
}

async function connect() {
  const url = new URL((await api(`${server}/connection`, {})).authorization_url);
  assert(["localhost", "127.0.0.1"].includes(url.hostname));
  const back = (await fetch(url, { redirect: "manual" })).headers.get("location");
  await api(`/mcp/callback${new URL(back).search}`);
}

async function connected(path, body) {
  try {
    return await api(path, body);
  } catch (error) {
    if (error.code !== "AUTH_REQUIRED" || ++signIns > 3) throw error;
    await connect();
    return connected(path, body);
  }
}

const agent = `/agents/${(await api("/agents", { name: MCP_CONFORMANCE_SCENARIO })).id}`;
const { id } = await api(`${agent}/mcp-servers`, {
  name: "Suite",
  description: "A server of the conformance suite.",
  url: process.argv.at(-1),
  auth: MCP_CONFORMANCE_SCENARIO.startsWith("auth/") ? { type: "oauth", client_id } : { type: "none" },
  secret: client_secret,
});
const server = `${agent}/mcp-servers/${id}`;

for (const { name, status, digest, served } of await connected(`${server}/tools`)) {
  if (status !== "off") continue;
  await connected(`${server}/tools`, { name, digest, access: "read" });
  const { required = [], properties } = served.input_schema;
  const samples = Object.fromEntries(required.map((own) => [own, SAMPLES[properties[own].type]]));
  const given = toolCalls?.find((call) => call.name === name)?.arguments ?? samples;
  // The suite offers a null where the schema allows none, and Steadyhand would refuse that call.
  const valid = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  await connected(`${agent}/mcp-calls`, { name: `suite__${name}`, arguments: valid });
}
