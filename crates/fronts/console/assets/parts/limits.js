// The guardrails that a tool and the organisation's policy have in common.

import { across } from "./fields.js";
import { more } from "./ui.js";

export const ACTIONS =
  "submit navigate click type select key scroll upload download extract screenshot wait launch finish".split(
    " ",
  );

/** @param {ReturnType<typeof import("./fields.js").fieldsOf>} field @param {string} under */
export function limits(field, under) {
  /** @param {string} path @param {string} each */
  const spending = (path, each) =>
    across(
      field.number(`${under}.${path}.model_calls`, `Model calls ${each}`),
      field.number(`${under}.${path}.tokens`, `Tokens ${each}`),
      field.number(`${under}.${path}.money`, `Dollars ${each}`, { min: 0, step: "any" }),
      field.number(`${under}.${path}.credits`, `Credits ${each}`),
    );
  return [
    field.several(
      `${under}.require_confirmation`,
      "Ask a person before",
      ACTIONS,
      "Submit means anything that may change the site, however it is set off.",
    ),
    field.several(`${under}.blocked_actions`, "Never allow", ACTIONS),
    across(
      field.number(`${under}.step_budget`, "Most steps in a run"),
      field.list(`${under}.reads`, "Requests that only read", { rows: 1, placeholder: "POST /lookup" }),
    ),
    more("Spending on a model", spending("run_limit", "a run"), spending("batch_limit", "a batch")),
  ];
}
