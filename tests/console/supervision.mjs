// Reviews, taking over, stopping and settling, in a site of its own, with markup in everything that a person
// or a page can supply. Its argument is the sign-in link.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { csv, visit } from "./visitor.mjs";

const markup = (where) => `<img src=x onerror=alert(1)><b>${where}</b>`;
const escaped = (words) => words.replaceAll("<", "&lt;");
const PASSWORD = "a long walk by the river";

const posts = [];

const FORM =
  "<h1>New note</h1><form method=post><label>Note <input name=note></label> <button>Save</button></form>";
const CHALLENGE = `<h1>Sign in</h1><p>Confirm that you are not a robot.</p><form action=/solve>
  <label>Username <input></label> <label>Password <input type=password></label> <button>Sign in</button>
  <label>CAPTCHA <input name=letters style="position:fixed;inset:50% 0 0;width:100%;height:50%"></label></form>`;
let isSolved = false;
const site = createServer(async (request, response) => {
  response.setHeader("content-type", "text/html");
  isSolved ||= request.url === "/solve?letters=Ab7";
  if (request.method !== "POST") return response.end(request.url === "/" || isSolved ? FORM : CHALLENGE);
  const note = new URLSearchParams(await text(request)).get("note");
  posts.push(note);
  if (note === "lost") return response.writeHead(500).end("Internal error");
  response.end(`<h1>Note saved</h1><dl><dt>Receipt</dt><dd>${escaped(markup("page"))}</dd></dl>`);
})
  .listen(0, "127.0.0.1")
  .unref();
await once(site, "listening");

const TOOL = `name: "${markup("tool")}"
description: Saves a note in the notes site and returns its receipt.
instructions: |
  1. Open http://127.0.0.1:${site.address().port}/
  2. Enter {note} in Note.
  3. Select Save.
  4. Read the receipt as receipt.
inputs: {note: text}
outputs: {receipt: text}
guardrails: {require_confirmation: [submit]}
supervision: {reviewers: [ops@example.com]}
`;

async function clickWhileAFrameLoads(picture) {
  await new Promise((changed) =>
    new MutationObserver(changed).observe(picture, { attributeFilter: ["src"] }),
  );
  const { x, y, width, height } = picture.getBoundingClientRect();
  picture.dispatchEvent(new MouseEvent("click", { clientX: x + width / 2, clientY: y + height * 0.75 }));
}

await visit(async (open) => {
  const { page, field, fill, follow, inspect, press, reaches, sees } = await open(process.argv[2]);
  const hasNoMarkup = async (own) =>
    assert.equal(await own.locator("img[src=x], b:text-matches('^(tool|sheet|page)$')").count(), 0);
  await press("Sign in");
  await follow("Make your own tool");
  const person = { email: "ops@example.com", role: "reviewer", password: PASSWORD };
  assert.ok((await page.request.post(new URL("/api/v1/people", page.url()).href, { data: person })).ok());
  await press("Import a tool file");
  await field("Tool file").setInputFiles({
    name: "note.yaml",
    mimeType: "text/yaml",
    buffer: Buffer.from(TOOL),
  });
  await press("Import");
  await reaches(markup("tool"));
  const toolPage = page.url();
  await press("Publish");
  await sees("is published");
  await follow("Run");
  await field(/Drop a sheet here/).setInputFiles(
    csv("notes.csv", `Note\n${markup("sheet")}\nlost\nunwanted\n`),
  );
  await press("Use that, and publish");
  await sees(markup("sheet"));
  await hasNoMarkup(page);
  await press("Send now");
  await press("Send 3 rows");
  await reaches("May this be sent?");
  await inspect("batch-review");

  // The link in a review's mail survives signing in, and opening it approves nothing.
  const mailed = await page.locator(".review a").evaluate(({ href }) => href);
  const reviewer = await open(mailed);
  await reviewer.fill({ Email: person.email, Password: "not the password" });
  await reviewer.press("Sign in");
  await reviewer.isRefused("do not match");
  await reviewer.inspect("sign-in");
  await reviewer.fill({ Password: PASSWORD });
  await reviewer.press("Sign in");
  await reviewer.reaches("May this be sent?");
  assert.equal(reviewer.page.url(), mailed);
  await reviewer.sees("Put no password or other secret");
  await reviewer.page.getByAltText("The run's screen, live").waitFor();
  await reviewer.inspect("run-review");
  assert.deepEqual(posts, []);
  await reviewer.press("Yes");
  await reviewer.sees("Run completed");
  await reviewer.sees(markup("page"));
  await hasNoMarkup(reviewer.page);

  await reviewer.page.getByRole("link", { name: "Reviews" }).click();
  await reviewer.sees("lost");
  await reviewer.inspect("reviews");
  await reviewer.press("Yes");
  await reviewer.sees("unwanted");
  await reviewer.press("No");
  await reviewer.sees("Nothing is waiting for you");

  await sees("1 row may or may not be filed");
  await sees(markup("page"));
  await hasNoMarkup(page);
  await inspect("batch-unknown");
  await press("Settle");
  await field("In the site").selectOption("yes");
  await fill({ "Receipt (optional)": "R-2" });
  await press("Save");
  await sees("R-2");

  await page.goto(`${toolPage}/sheet`);
  await press("Run one row");
  await fill({ Note: "stopped" });
  await press("Run");
  await reaches("May this be sent?");
  await press("Stop");
  await sees("Run stopped");
  assert.deepEqual(posts, [markup("sheet"), "lost"]);

  await follow("Edit the steps");
  await fill({ Steps: (await field("Steps").inputValue()).replace("/\n", "/guarded and sign in.\n") });
  await press("Test");
  await reaches("Test with one row");
  await fill({ Note: "by hand" });
  await press("Start the test");
  await reaches("Have you signed in?");
  await press("Take over");
  await sees("You have the controls");
  await inspect("taken-over");
  const screen = page.getByAltText("The run's screen, live");
  const { width, height } = await screen.boundingBox();
  await screen.click({ position: { x: width / 2, y: height * 0.75 } });
  await screen.evaluate(clickWhileAFrameLoads);
  await page.keyboard.type("Ab7");
  await page.keyboard.press("Enter");
  await press("Hand back");
  await sees("Need to sign in");
  await press("Yes");
  await sees("Test completed");
  assert.equal(posts.length, 2);
});
