// A maker publishes an agent, and gives it triggers. Its arguments are the sign-in link and the agent's path.

import assert from "node:assert/strict";
import { visit } from "./visitor.mjs";

const [link, agent] = process.argv.slice(2);

await visit(async (open) => {
  const { page, field, fill, follow, inspect, isRefused, press, sees, tick } = await open(link);
  await press("Sign in");
  await sees("File claim");
  await page.goto(new URL(`${agent}/publish`, link).href);
  await sees("It has no reviewers");
  await tick("A chat page");
  await tick("An MCP server");
  await press("Publish");
  await sees("/mcp/");
  await press("New key");
  await fill({ Name: "Copilot Studio" });
  await press("Make the key");
  assert.match(await page.getByRole("textbox", { name: "Your key" }).inputValue(), /^shk_/);
  await press("Done");
  await page.getByText("sign-in and limits").click();
  await sees("It has no reviewers");
  await inspect("agent-publish");

  await follow("Triggers");
  await press("New trigger");
  await fill({ Name: "Morning claim" });
  await press("Add");
  await isRefused(/serial.number/i);
  await fill({ Times: "0 8 1 1 *", "Inputs for every run": "serial_number: SN-001\namount: 101" });
  await inspect("new-trigger");
  await press("Add");
  await sees("0 8 1 1 * · Europe/Berlin");
  await press("Edit Morning claim");
  await field("It fires").selectOption("webhook");
  await field("What it does").selectOption("");
  await fill({ Request: "File a warranty claim." });
  await press("Save");
  assert.match(await page.getByRole("textbox", { name: "Its secret" }).inputValue(), /^whsec_/);
  await press("Done");
  await sees("/api/v1/hooks/");
  await press("Turn off Morning claim");
  await sees("Turn on");
  await inspect("agent-triggers");
  await press("Details Morning claim");
  await sees("It has not fired yet");
});
