// An MCP server from adding it to a reviewed change and an approved write. Its argument is the sign-in link.

import assert from "node:assert/strict";
import { startOrders } from "../mcp/orders.mjs";
import { visit } from "./visitor.mjs";

const orders = await startOrders({ oauth: true });

await visit(async (open) => {
  const { page, field, fill, follow, inspect, press, reaches, sees } = await open(process.argv[2]);
  const at = (path) => new URL(path, process.argv[2]).href;
  const post = async (path, data) => (await page.request.post(at(`/api/v1${path}`), { data })).json();
  async function connect(button) {
    await press(button);
    await page.waitForURL(`${orders.issuer}/**`);
    if (await page.locator("[name=login]").count()) {
      await page.locator("[name=login]").fill("ada");
      await page.locator("[name=password]").fill("any");
      await press("Sign-in");
    }
    await press("Continue");
    await sees("You are connected");
  }
  await press("Sign in");
  await reaches("Give Steadyhand the typing");
  const agent = `/agents/${(await post("/agents", { name: "Claims desk" })).data.id}`;
  await page.reload();
  await inspect("mcp-agents");
  await follow("MCP servers");
  await press("Add a server");
  await fill({ Name: "Orders", "What it is for": "Our customers' orders.", Address: orders.url });
  await field("Authentication").selectOption("oauth");
  await page.getByText("A client that you registered by hand").click();
  assert.equal(await field("Callback URL").inputValue(), at("/api/v1/mcp/callback"));
  await inspect("mcp-add");
  await press("Add");
  await connect("Connect");
  await press("Review look_up_order");
  await field("What it does").selectOption("read");
  await press("Enable");
  await press("Review refund_order");
  await press("Enable");
  await page.getByRole("button", { name: "Turn off refund_order" }).waitFor();

  orders.change("look_up_order", { description: "Looks up an <b>order</b>.\u200b" });
  await page.reload();
  await sees("Changed");
  await inspect("mcp-servers");
  await press("Review look_up_order");
  await page.locator("ins", { hasText: "Looks up an <b>order</b>.[U+200B]" }).waitFor();
  await inspect("mcp-change");
  await press("Accept the change");

  async function refund() {
    const call = { name: "orders__refund_order", arguments: { order_number: "ORD-1001", amount: 40 } };
    const calling = post(`${agent}/mcp-calls`, call);
    await page.goto(at("/reviews"));
    await sees("ORD-1001");
    await inspect("mcp-review");
    assert.deepEqual(orders.calls(), []);
    await press("Yes");
    return calling;
  }
  assert.equal((await refund()).error.code, "AUTH_REQUIRED");
  await page.goto(at(`${agent}/mcp-servers`));
  await connect("Connect again");
  assert.equal((await refund()).data.text, "Refunded ORD-1001.");

  await follow("Policy");
  await fill({ "Address patterns": "allow http://127.0.0.1", "Blocked servers and tools": "* refund_order" });
  await press("Save");
  await sees("Saved.");
  await inspect("mcp-policy");
  await page.goto(at(`${agent}/mcp-servers`));
  await sees("has blocked the MCP tool refund_order");
});
process.exit();
