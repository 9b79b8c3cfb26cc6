// Settles a row that may or may not have been filed.

import { get, post, toolOf, tools } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce } from "../lib/live.js";
import { label } from "../lib/words.js";
import { fieldsOf, withoutBlanks } from "./fields.js";
import { dialog } from "./forms.js";
import { button } from "./ui.js";

/** @param {Order} order @param {string} path Of the run or row. */
export const settleButton = (order, path) =>
  button("Settle", async () => {
    // A reviewer may settle a run of a tool that she cannot see.
    const { outputs } = await get(tools.api(toolOf(order))).catch(() => ({ outputs: {} }));
    const found = Object.keys(outputs).map((name) => ({ name, value: null }));
    const values = h(
      "div",
      { class: "stack", hidden: true },
      found.map((own) => fieldsOf(own).text("value", `${label(own.name)} (optional)`)),
    );
    const said = { filed: "" };
    const choices = {
      "": "Choose",
      yes: "It is there: never send it again",
      no: "It is not there: it may be tried again",
    };
    const onchange = () => values.toggleAttribute("hidden", said.filed !== "yes");
    dialog(
      "Was this row filed?",
      [
        h("p", "", "It was sent, and the site gave no clear answer. Look for it in the site first."),
        fieldsOf(said).choice("filed", "In the site", choices, { required: true, onchange }),
        values,
      ],
      {
        submit: "Save",
        work: () =>
          post(`${path}/resolve`, {
            filed: said.filed === "yes",
            outputs: withoutBlanks(Object.fromEntries(found.map(({ name, value }) => [name, value]))),
          }).then(() => announce()),
      },
    );
  });
