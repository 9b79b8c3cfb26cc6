// The editor: steps on the left, and how they are read on the right.

import { all, get, mayEdit, named, post, tools, upload } from "../lib/api.js";
import { fill, h, inTurn, slot } from "../lib/dom.js";
import { plural } from "../lib/words.js";
import { declarations } from "../parts/declarations.js";
import { fieldsOf, withoutBlanks } from "../parts/fields.js";
import { dialog } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { suggestRow } from "../parts/launch.js";
import { SHEETS } from "../parts/sheet-drop.js";
import { toolEditor } from "../parts/tool-frame.js";
import { button, card, messageOf, more, notice, tag, twoLines } from "../parts/ui.js";
import { addCredential } from "./credentials.js";
import { toolSheetPage } from "./tool-sheet.js";

/** @param {Checked} checked */
function verdictOn({ steps, findings }) {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const unread = steps.filter(({ understood }) => !understood).length;
  return errors
    ? tag(`${errors} to put right`, "bad")
    : unread
      ? tag(`${plural(unread, "step")} not plain`, "warn")
      : tag("Every step is understood", "good");
}

/** @param {string} text A step that is not understood. */
const wayOut = (text) =>
  /\b(ask|check with) me\b|\bmy (approval|ok|confirmation)\b/i.test(text)
    ? "Take this step out, and tick Submit under Settings, Ask a person before."
    : "Not understood. Reword it, or choose a model under Settings.";

/** @param {Checked} checked */
function reading(checked) {
  const { steps, findings, websites } = checked;
  return card(
    ["How it reads", h("span", { role: "status" }, verdictOn(checked))],
    findings.map(({ severity, message, hint }) =>
      notice(severity === "error" ? "bad" : "warn", "", `${message} ${hint}`),
    ),
    h(
      "ol",
      "reading",
      steps.map(({ part, text, read_as, understood }) =>
        h(
          "li",
          understood ? "good" : "warn",
          icon(understood ? "good" : "warn"),
          twoLines(understood ? read_as : text, [
            part === "verify" && "To check a row: ",
            understood ? `“${text}”` : wayOut(text),
          ]),
        ),
      ),
    ),
    websites.length > 0 && h("small", "", `It may open only ${websites.join(", ")}.`),
  );
}

/** @param {Tool} tool @param {(names: string[], declared: Input[]) => void} add */
function takeColumns(tool, add) {
  /** @type {Model} */
  const given = {};
  dialog(
    "Take the inputs from a sheet",
    fieldsOf(given).file("sheet", "Your sheet", {
      required: true,
      accept: SHEETS,
      hint: "Each column becomes an input. Remove those that the site does not need.",
    }),
    {
      submit: "Add its columns",
      async work() {
        /** @type {{name: string, input: Input, example: string}[]} */
        const proposed = await get(`/uploads/${await upload(given.sheet)}/inputs`);
        suggestRow(tool, proposed);
        add(
          proposed.map(({ name }) => name),
          proposed.map(({ input }) => input),
        );
      },
    },
  );
}

/** @param {Tool} tool @param {StoredSignIn[]} stored */
function signIns(tool, stored) {
  const choices = h("div", "slot");
  /** @param {string} name */
  function titleOf(name) {
    const username = stored.findLast((own) => own.name === name)?.username;
    return username ? `${name} (${username})` : name;
  }
  function draw() {
    const names = [...stored.map(({ name }) => name), ...(tool.credentials ?? [])];
    fill(
      choices,
      names.length
        ? fieldsOf(tool).several(
            "credentials",
            "It may sign in with",
            Object.fromEntries(names.map((name) => [name, titleOf(name)])),
            "A password is typed only into the site that it was stored for.",
          )
        : h(
            "p",
            "muted",
            "If the site asks you to sign in, store the password here. It never goes in the steps.",
          ),
    );
  }
  /** @param {StoredSignIn} added */
  function use(added) {
    stored.push(added);
    tool.credentials = [...new Set([...(tool.credentials ?? []), added.name])];
    draw();
    choices.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const store = () => addCredential(use, /https?:\/\/([\w.-]*\w)/.exec(tool.instructions ?? "")?.[1]);
  draw();
  return card(["Sign-in", button("Store a sign-in", store, { icon: "key" })], choices);
}

/** @param {Visit} visit */
export async function toolStepsPage(visit) {
  /** @type {[Tool, StoredSignIn[]]} */
  const [tool, stored] = await Promise.all([get(tools.api(named(visit))), all("/credentials")]);
  if (!mayEdit(visit.me, tool.maker)) return toolSheetPage(visit);
  const editor = toolEditor(visit.me, tool);
  const field = fieldsOf(tool);
  const [inputs, outputs] = [declarations(tool, "inputs"), declarations(tool, "outputs")];

  const read = slot(reading, h("div", "sticky"));
  const brief = slot(verdictOn, h("div", "when-narrow"));
  const check = () =>
    post("/check", withoutBlanks(tool))
      .catch((error) => ({
        steps: [],
        websites: [],
        findings: [{ severity: "error", message: messageOf(error), hint: "" }],
      }))
      .then((/** @type {Checked} */ checked) => {
        read.show(checked);
        brief.show(checked);
        newOutputs.show(
          checked.findings.flatMap(({ hint }) => /^Add `(.+?): text` under `outputs/.exec(hint)?.[1] ?? []),
        );
      });
  const key = slot(
    (/** @type {string[]} */ names) =>
      names.length > 0 &&
      field.several(
        "key",
        "What tells one row from another",
        names,
        "A row with the same values here is never filed twice.",
      ),
  );
  /** @param {ReturnType<typeof declarations>} part @param {string} noun */
  const offer = (part, noun) =>
    slot(
      (/** @type {string[]} */ names) =>
        names.length > 0 &&
        notice(
          "info",
          "",
          `The steps name ${names.join(", ")}.`,
          button(`Add as ${noun}`, () => part.add(names)),
        ),
    );
  const [newInputs, newOutputs] = [offer(inputs, "inputs"), offer(outputs, "outputs")];
  /** @param {RegExp} pattern */
  const mentioned = (pattern) => [
    ...new Set(Array.from((tool.instructions ?? "").matchAll(pattern), (found) => found[1])),
  ];
  const reminder = slot(
    (/** @type {boolean} */ isNeeded) =>
      isNeeded &&
      notice("plain", "", "The steps sign in. Under Sign-in below, store or tick the one to use."),
  );
  function follow() {
    reminder.show(/\b(sign|log) ?(in|on)\b/i.test(tool.instructions) && !tool.credentials?.length);
    key.show([...new Set([...Object.keys(tool.inputs), ...tool.key])]);
    newInputs.show(mentioned(/\{([^{}\n]+)\}/g).filter((name) => inputs.lacks(name) && outputs.lacks(name)));
  }
  const recheck = inTurn(check, 300);
  function oninput() {
    follow();
    recheck();
  }
  follow();
  await check();

  return editor.page(
    h(
      "div",
      "columns",
      h(
        "div",
        { class: "stack loose", oninput },
        card(
          "",
          field.area("instructions", "Steps", {
            rows: 8,
            class: "steps-text",
            hint: "One step on each line, in the site's own words. Write a column as `{serial_number}`.",
          }),
          brief,
          newInputs,
          newOutputs,
          reminder,
        ),
        card(
          [
            "Inputs",
            h(
              "div",
              "row",
              button("From a sheet", () => takeColumns(tool, inputs.add), { look: "quiet", icon: "sheet" }),
              inputs.adder,
            ),
          ],
          h("p", "muted", "What each row gives: one for each column of your sheet."),
          inputs.rows,
          key,
        ),
        card(
          ["Outputs", outputs.adder],
          h("p", "muted", "What is read from the site, and added to your sheet."),
          outputs.rows,
        ),
        signIns(tool, stored),
        card(
          "About this tool",
          field.text("name", "Name"),
          field.area("description", "Description"),
          more(
            "If the site's answer is lost",
            field.area("verify", "Steps that look a row up", {
              rows: 3,
              hint: "They only read. With none, you are asked whether the row was filed.",
            }),
          ),
        ),
      ),
      read,
    ),
  );
}
