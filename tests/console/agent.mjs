// An agent from its instructions to a conversation's activity map. Its arguments are the sign-in link, a
// tool file for the portal, the portal's sign-in, and an order as JSON.

import assert from "node:assert/strict";
import { startOrders } from "../mcp/orders.mjs";
import { visit } from "./visitor.mjs";

const [link, yaml, site, username, password, order] = process.argv.slice(2);
const orders = await startOrders();
orders.stock("ORD-7", { ...JSON.parse(order), remark: "<img src=x onerror=alert(1)>" });

await visit(async (open) => {
  const { page, fill, follow, inspect, press, reaches, sees } = await open(link);
  const at = (path) => new URL(path, link).href;
  const call = async (path, data) =>
    (await (await page.request.fetch(at(`/api/v1${path}`), data && { method: "POST", data })).json()).data;
  async function say(Message) {
    await fill({ Message });
    await press("Send");
  }
  await press("Sign in");
  await reaches("Give Steadyhand the typing");
  const { id } = await call("/agents", { name: "Warranty desk", description: "Handles warranty claims." });
  const agent = `/agents/${id}`;
  await call("/credentials", { name: "Portal", site, username, password });
  await call(`${agent}/computer-use-tools`, { yaml: `${yaml}\ncredentials: [Portal]\n` });
  const server = await call(`${agent}/mcp-servers`, {
    name: "Orders",
    description: "Orders.",
    url: orders.url,
  });
  const tools = `${agent}/mcp-servers/${server.id}/tools`;
  for (const { name, digest } of (await call(tools)).slice(0, 2))
    await call(tools, { name, digest, access: name === "refund_order" ? "write" : "read" });

  await page.goto(at("/"));
  await follow("Instruct and test");
  await reaches("Test chat");
  await fill({ Instructions: "1. Look up the order.\n2. File the warranty claim." });
  await say("File a warranty claim for order ORD-7");
  await sees("My instructions say");
  await page.getByAltText("The run's screen, live").waitFor();
  await sees(/claim number: WC-\d+/);
  await sees("<img src=x");
  await inspect("agent");

  await page.goto(at(`/chat/${id}`));
  await reaches("Chat");
  await say("What is the weather like?");
  await page.getByText("Why the other tools were passed over").click();
  await say("Refund order ORD-7, amount 5");
  await reaches("May this tool be called?");
  await inspect("chat");
  await press("Yes");
  await sees("Refunded ORD-7");

  await follow("Activity");
  await sees("What is the weather like?");
  await inspect("activity-conversations");
  await follow("File a warranty claim for order ORD-7");
  await reaches("Activity map");
  await sees("With outputs of Look up order (orders)");
  await inspect("conversation");
  await follow("File warranty claim");
  await sees("Test completed");
  assert.deepEqual(
    orders.calls().map(({ name }) => name),
    ["look_up_order", "refund_order"],
  );
});
process.exit();
