// Lists and calls the server's tools with the official SDK, which checks each reply against its schemas.
// Usage: node client.mjs FORM_URL SERVER_COMMAND...
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [url, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const call = (name, input = {}) => client.callTool({ name, arguments: input });

const { tools } = await client.listTools();
const first = await call("test_job", { serial_number: "SN-001", amount: 101 });
const second = await call("test_job", { serial_number: "SN-001", amount: 101 });
await call("begin", { url });
await call("observe");
const picture = await call("screenshot");
await call("act", {
  actions: [
    { do: "set", target: "Serial number", value: "SN-002" },
    { do: "set", target: "Amount", value: 102 },
    { do: "click", target: "Submit" },
  ],
});
const driven = await call("finish");
await client.close();

console.log(
  JSON.stringify({
    tools: tools.map((tool) => tool.name),
    statuses: [first, second, driven].map((result) => result.structuredContent.status),
    outputs: second.structuredContent.outputs,
    picture: picture.content[0].mimeType,
  }),
);
