// The server's advice names keys of the tool file. Here it is put in terms of the console's own fields.

export const COLUMN_ADVICE =
  /give the input `column: .*` in the tool|give that as the input's `column` in the tool/;

/** @type {[RegExp, string][]} */
const PHRASES = [
  [/Add `(.+?): text` under `inputs:`/, "Add `$1` under Inputs"],
  [/, in a line such as `key: .*?`/, ", under Inputs"],
  [/Add a line such as `model: .*shows some|[Nn]ame one with `model:`/, "Choose a model under Settings"],
  [/Mark it `sensitive: true`/, "Mark it as Sensitive"],
  [/give the input `required: false` in the tool(, as in `.*?`)?/, "untick Required for it in the tool"],
  [COLUMN_ADVICE, "choose it under Columns"],
  [/Give the input a `date_order` in the tool/, "Say under Columns which comes first"],
  [/give the input `date_order: dmy`.*? in the tool/, "say under Columns which comes first"],
  [/, or give every row one value in `inputs`: .*?=VALUE/, ""],
  [/ Run `steadyhand login TOOL`, then run this again\./, ""],
  [/name it in the tool's `credentials`/, "tick it under the tool's Sign-in"],
  [/Say yes with `lend_access: true`, or set `run_as: user`/, "Tick Lend my access, or change Whose account"],
  [/set `enabled: true`/, "tick Turned on under Settings"],
  [/set `enforce_https: false` under `access`/, "untick Secure pages only under Settings"],
  [/access\.websites|`websites` under `access`/, "Websites, under Settings"],
  [/access\.apps/, "Apps, under Settings"],
  [/access\.assets/, "Hosts of scripts and images, under Settings"],
  [/guardrails\.blocked_actions|`blocked_actions`/, "Never allow"],
  [/`require_confirmation`/, "Ask a person before"],
  [/guardrails\.reads/, "Requests that only read, under Settings"],
  [/guardrails\.step_budget|`step_budget` under `guardrails`/, "Most steps in a run, under Settings"],
  [/supervision\.reviewers/, "Reviewers"],
  [/supervision\.timeout/, "the time that a question waits, under Settings"],
  [/map it under the input's `values`/, "add it to the input's Translations"],
  [/To file this one as well, set `again`/, "To file this one as well, tick “File rows again” under Options"],
  [/ by run [\da-f-]{36}/, " earlier"],
  [/has no `key`/, "does not say what tells one row from another"],
  [/Add `(.+?): text` under `outputs:`/, "Add `$1` under Outputs"],
  [/`verify`/g, "the look-up"],
];

/** @param {string} message */
export const reworded = (message) => PHRASES.reduce((text, [old, now]) => text.replace(old, now), message);
