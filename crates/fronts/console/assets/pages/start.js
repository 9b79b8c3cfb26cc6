// The first visit: from nothing to the demo running live.

import { batches, get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { icon } from "../parts/icons.js";
import { button, card, linkButton, notice } from "../parts/ui.js";

const PROMISES = [
  ["tool", "Write the steps", "Say what you do in plain English, as you would to a new colleague."],
  ["sheet", "Hand over your sheet", "Rehearse first. Nothing is sent until you have seen it and said yes."],
  [
    "shield",
    "Get it back, with proof",
    "No row is filed twice, and each comes back with its result and a replay.",
  ],
];

/** @param {{portal_url: string, tool: Tool, sheet: {id: string}}} demo */
function briefing({ portal_url, tool, sheet }) {
  const run = async () =>
    go(batches.page(await post(batches.all(tool), { tool_id: tool.id, sheet: { upload_id: sheet.id } })));
  return card(
    "These steps are the whole job",
    h("pre", "steps-text", tool.instructions),
    h(
      "p",
      "muted",
      "A ",
      h("a", { href: portal_url, target: "_blank" }, "practice portal"),
      " is now running on this computer. Its sign-in is stored under Credentials, and a sheet of claims is ready.",
    ),
    h("div", "row", button("Run it live", run, { look: "primary large", icon: "play" })),
  );
}

export async function startPage() {
  const { demo } = await get("/offers");
  const stage = h("div", "slot");
  const setUp = async () =>
    fill(stage, briefing(await post("/demo")))
      .querySelector("button")
      ?.focus();
  fill(
    stage,
    h(
      "div",
      "row centred",
      demo && button("Try the demo", setUp, { look: "primary large", icon: "play" }),
      linkButton("Make your own tool", "/tools/new", { look: demo ? "large" : "primary large" }),
    ),
    !demo &&
      notice("info", "", "The demo needs Steadyhand on your own computer, and this server is a shared one."),
  );
  return h(
    "div",
    "welcome",
    h("h1", "", "Give Steadyhand the typing"),
    h(
      "p",
      "lead muted",
      "It does your spreadsheet's rows in a website, the way you would. See it file a sheet of warranty claims in a practice portal.",
    ),
    stage,
    h(
      "ol",
      "tiles",
      PROMISES.map(([picture, title, text]) =>
        h("li", "card", h("span", "emblem", icon(picture)), h("h2", "", title), h("p", "muted", text)),
      ),
    ),
  );
}
