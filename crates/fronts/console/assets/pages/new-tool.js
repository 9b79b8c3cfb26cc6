// The ways to begin a tool. Each makes a draft, and opens it.

import { all, get, mayEdit, post, tools, upload } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { go } from "../lib/router.js";
import { label } from "../lib/words.js";
import { fieldsOf } from "../parts/fields.js";
import { dialog } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { SHEETS } from "../parts/sheet-drop.js";
import { header, notice, toast } from "../parts/ui.js";

const FIRST_AGENT = "My work";
const EXAMPLE_SITE = /https:\/\/\w+\.example\.com/g;

/** @param {string} typed */
const fullAddress = (typed) => (typed.includes("://") ? typed : `https://${typed}`).trim();

/** @param {string} picture @param {string} title @param {string} text @param {(() => void) | false} onclick */
const way = (picture, title, text, onclick) =>
  h(
    "li",
    "card tile",
    h("span", "emblem", icon(picture)),
    h("h3", "", onclick ? h("button", { class: "cover", type: "button", onclick }, title) : title),
    h("p", "muted", text),
  );

/** @param {Visit} visit */
export async function newToolPage({ me, query }) {
  /** @type {[(Tool & {use_case: string})[], Agent[], {teach: boolean}]} */
  const [templates, seen, offers] = await Promise.all([all("/templates"), all("/agents"), get("/offers")]);
  const agents = seen.filter((agent) => mayEdit(me, agent.owner));
  const names = Object.fromEntries(agents.map(({ id, name }) => [id, name]));
  const hasFirst = agents.find(({ name, owner }) => name === FIRST_AGENT && owner === me.email);
  /** @type {Model} */
  const given = { agent_id: query.get("agent") ?? hasFirst?.id };
  const field = fieldsOf(given);
  const nameAndSite = () => [
    field.text("name", "Name", { required: true, placeholder: "File warranty claim" }),
    field.text("site", "Website", {
      required: true,
      placeholder: "https://portal.example.com",
      hint: "Where you begin the job.",
    }),
  ];

  /** @param {string} title @param {Child} fields @param {string} submit @param {(agent: {agent_id: string}) => Promise<Tool>} make */
  function ask(title, fields, submit, make) {
    const choices = hasFirst ? names : { "": FIRST_AGENT, ...names };
    dialog(title, [fields, agents.length > 0 && field.choice("agent_id", "Agent", choices)], {
      submit,
      async work() {
        given.agent_id ??= (await post("/agents", { name: FIRST_AGENT })).id;
        go(tools.page(await make({ agent_id: given.agent_id })));
      },
    });
  }

  /** @param {string} title @param {Model} template */
  const write = (title, template) => () =>
    ask(title, nameAndSite(), "Make the tool", (agent) => {
      const site = fullAddress(given.site);
      return post(tools.all(agent), {
        description: `Does the job "${given.name}".`,
        ...template,
        name: given.name,
        instructions: template.instructions.replace(EXAMPLE_SITE, () => site),
        verify: template.verify?.replace(EXAMPLE_SITE, () => new URL(site).origin),
        draft: true,
      });
    });

  const bring = () =>
    ask(
      "Import a tool file",
      field.file("file", "Tool file", { required: true, accept: ".yaml,.yml" }),
      "Import",
      async (agent) => post(tools.all(agent), { yaml: await given.file.text(), draft: true }),
    );

  function teach() {
    const state = h(
      "div",
      { role: "status" },
      notice(
        "warn",
        "",
        "A browser window opens on this computer. What you submit in it is really filed. Passwords are not recorded.",
      ),
    );
    const sheet = field.file("sheet", "Your sheet (optional)", {
      accept: SHEETS,
      hint: "Enter one of its rows, and the fields are matched to its columns.",
    });
    ask("Show it once", [nameAndSite(), sheet, state], "Open the window", async ({ agent_id }) => {
      const upload_id = given.sheet && (await upload(given.sheet));
      fill(
        state,
        notice(
          "info",
          "Do the job once in the new window",
          "To have a result read, such as a claim number, select it with the mouse. Close the window when you are done.",
        ),
      );
      const { tool, notes } = await post(`/agents/${agent_id}/teach`, {
        name: given.name,
        url: fullAddress(given.site),
        upload_id,
      });
      if (notes.length) toast(notes.join(" "), "info");
      return tool;
    });
  }

  const teaching = offers.teach
    ? "Do the job in a browser window, and get the steps written down."
    : "Not on this server: the window would open on its screen, and not yours. Teach on your own computer, then import the tool file.";
  return [
    header("New tool", {
      back: ["Tools", "/"],
      about: "Whichever way you begin, you can change every step afterwards.",
    }),
    h(
      "section",
      "stack",
      h("h2", "", "Begin your own way"),
      h(
        "ul",
        "tiles",
        way(
          "tool",
          "Write the steps",
          "Begin with a blank page, in plain English.",
          write("Write the steps", { instructions: "1. Open https://portal.example.com and sign in.\n" }),
        ),
        way("pointer", "Show it once", teaching, offers.teach && teach),
        way(
          "upload",
          "Import a tool file",
          "Bring in a YAML file from a colleague or another server.",
          bring,
        ),
      ),
    ),
    h(
      "section",
      "stack",
      h("h2", "", "Or from a template"),
      h(
        "ul",
        "tiles",
        templates.map((template) => {
          const title = label(template.use_case.replace("-", " "));
          return way("file", title, template.description, write(title, template));
        }),
      ),
    ),
  ];
}
