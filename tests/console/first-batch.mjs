// From the first sign-in to a made, tested, rehearsed and approved batch. Prints the downloaded results.
// Arguments: the sign-in link, the demo portal's address, its username and password, and the sheet's text.

import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { csv, visit } from "./visitor.mjs";

const [link, portal, username, password, sheet] = process.argv.slice(2);
const STEPS = `1. Open ${portal} and sign in.
2. Select the More icon in the top right corner, then Warranty, then New claim.
3. Enter {serial_number} in Serial number, and fill in the rest of the form.
4. Select Submit.
5. Read the claim number as claim_number.`;
const TYPES = { serial_number: "text", purchase_date: "date", amount: "number", urgent: "boolean" };

async function claimsFiled(page) {
  const context = await page.context().browser().newContext();
  const tab = await context.newPage();
  await tab.goto(portal);
  await tab.getByLabel("Username").fill(username);
  await tab.getByLabel("Password").fill(password);
  await Promise.all([tab.waitForNavigation(), tab.keyboard.press("Enter")]);
  const claims = await (await tab.goto(`${portal}/claims/export`)).json();
  await context.close();
  return claims.length;
}

await visit(async (open) => {
  const { page, field, fill, follow, inspect, press, reaches, sees, tick } = await open(link);
  await reaches("Welcome");
  assert.equal(new URL(page.url()).hash, "");
  await inspect("sign-in-link");
  await press("Sign in");
  await follow("Make your own tool");
  await reaches("New tool");
  await inspect("new-tool");

  await press("Write the steps");
  await fill({ Name: "File warranty claim", Website: portal });
  await press("Make the tool");
  await reaches("How it reads");
  await fill({
    Steps: `${STEPS}\n6. Escalate the claim to the regional team.`,
    Description: "Files a warranty claim in the partner portal and returns its number.",
  });
  await sees("Not understood.");
  await fill({ Steps: STEPS });
  await press("Add as outputs");
  await press("From a sheet");
  await field("Your sheet").setInputFiles(csv("claims.csv", sheet));
  await press("Add its columns");
  await tick("Serial number");
  const names = await page
    .getByLabel("Name of the input")
    .evaluateAll((all) => all.map(({ value }) => value));
  const input = (name) => page.locator(".declaration").nth(names.indexOf(name));
  for (const [name, type] of Object.entries(TYPES))
    assert.equal(await input(name).getByLabel("Type").inputValue(), type);
  await input("notes").getByLabel("Required").uncheck();
  await press("Store a sign-in");
  await fill({ Username: username, Password: password });
  await press("Store");
  await sees("It may sign in with");
  await sees("Every step is understood");
  await inspect("editor");

  await press("Test");
  await reaches("Test with one row");
  await fill({
    "Serial number": "00412345",
    Product: sheet.split("\n")[1].split(",")[1],
    "Purchase date": "2025-03-04",
    Amount: "12.50",
    "Customer name": "Ada Byrne",
    "Customer email": "ada@example.com",
    Resolution: "Repair",
  });
  await inspect("test-dialog");
  await press("Start the test");
  await sees("Test completed");
  await reaches("What it would have sent");
  await page
    .getByRole("button", { name: /New claim/ })
    .last()
    .click();
  await page.locator(".glass circle").first().waitFor();
  await inspect("test-completed");

  await follow("Run a sheet");
  await press("Publish the draft");
  await field(/Drop a sheet here/).setInputFiles(
    csv(
      "claims.csv",
      `${sheet.replace(/amount/i, "Paid")}00999999,Kettle,someday,5,Bo,bo@example.com,Repair,no,\n`,
    ),
  );
  await press("Use these columns");
  await sees("3 rows ready");
  assert.match(await page.locator("td mark").innerText(), /someday/);
  await inspect("sheet");
  await press("Rehearse");
  await page.getByAltText("The run's screen, live").waitFor();
  await sees("Rehearsal finished");
  await page.getByRole("term").getByText("Purchase date").first().waitFor();
  await inspect("rehearsal");
  assert.equal(await claimsFiled(page), 0);

  await press("Approve and send");
  await press("Send 3 rows");
  await sees("Some rows are not done");
  await inspect("batch");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download results")]);
  assert.equal(download.suggestedFilename(), "claims-results.csv");
  process.stdout.write(await text(await download.createReadStream()));
});
