// Every page while it is empty, then the guided demo, then every page in use. Its argument is the sign-in link.

import assert from "node:assert/strict";
import { visit } from "./visitor.mjs";

await visit(async (open) => {
  const { page, field, fill, follow, inspect, isRefused, press, reaches, sees, tick } = await open(
    process.argv[2],
  );
  async function goTo(name) {
    await follow(name);
    await reaches(name);
  }
  await press("Sign in");
  await reaches("Give Steadyhand the typing");
  await inspect("welcome");
  for (const name of ["Batches", "Reviews", "Activity", "Machines", "Credentials", "People"]) {
    await goTo(name);
    await inspect(`${name.toLowerCase()}-empty`);
  }

  await press("Add a person");
  await fill({ Email: "mei@example.com", Name: "Mei Okafor" });
  await press("Add");
  const herLink = await page.getByRole("textbox", { name: "Sign-in link" }).inputValue();
  await press("Done");
  await inspect("people");

  await goTo("Machines");
  await press("Add a machine");
  await fill({ Name: "Back office" });
  await press("Add");
  assert.match(await page.getByRole("textbox", { name: "Worker token" }).inputValue(), /^shw_/);
  await press("Done");
  await press("Enable for computer use");
  await sees("No worker has registered as Back office");
  await inspect("machine");

  await follow("Tools");
  await press("Try the demo");
  await reaches("These steps are the whole job");
  await inspect("demo");
  await press("Run it live");
  await page.getByAltText("The run's screen, live").waitFor();
  await sees("Every row is done");
  await sees("WC-1012");
  await goTo("Batches");
  await inspect("batches");
  await goTo("Activity");
  await inspect("activity");
  await fill({ Search: "WC-1007" });
  await page.locator("tbody tr:only-child", { hasText: "Row 7" }).waitFor();
  await press("Failed");
  await sees("No runs to show");
  await goTo("Credentials");
  await inspect("credentials");

  await goTo("Tools");
  await inspect("tools");
  await follow("File warranty claim");
  await page.getByRole("navigation", { name: "This tool" }).getByText("Settings").click();
  await fill({ Address: "https://elsewhere.invalid/", "Most steps in a run": "60" });
  await press("Ask");
  await sees("elsewhere.invalid");
  await inspect("tool-settings");
  await follow("Versions");
  await page.locator("ins", { hasText: "step_budget: 60" }).waitFor();
  await inspect("versions");
  await press("Edit as YAML");
  await fill({
    "Tool file": (await field("Tool file").inputValue()).replace("step_budget: 60", "step_budget: 70"),
  });
  await press("Save as a draft");
  await page.locator("del", { hasText: "step_budget: 60" }).waitFor();
  await follow("Sharing");
  await tick("Everyone");
  await press("Save");
  await isRefused("lends her credentials");
  await inspect("sharing");
  await tick("Lend my access");
  await press("Save");
  await sees("Saved.");

  await goTo("Policy");
  await fill({ "Only these websites": "*.localhost" });
  await press("Save");
  await inspect("policy");
  await page.reload();
  assert.equal(await field("Only these websites").inputValue(), "*.localhost");
  await goTo("Settings");
  await inspect("settings");
  await goTo("Audit log");
  await press("Check for tampering");
  await sees("Nothing has been changed");
  await inspect("audit");
  await page.getByRole("link", { name: "Your account" }).click();
  await press("New token");
  await fill({ Name: "Nightly report" });
  await press("Make the token");
  await press("Done");
  await sees("Nightly report");
  await inspect("account");

  const user = await open(herLink);
  await user.press("Sign in");
  await user.follow("File warranty claim");
  await user.sees("Drop a sheet here");
  await user.inspect("user-tool");
  await user.page.goto(new URL("/people", herLink).href);
  await user.isRefused("This page is not for your role");
  await user.inspect("refused");
});
