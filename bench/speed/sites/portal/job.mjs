// The demo portal, with its own tool file and sheet. It rightly refuses two of the forty rows.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { portal } from "../../../sites/portal.mjs";

/** @type {import("../job.mjs").Job} */
export const portalJob = {
  id: "portal",
  name: "Demo portal",
  rows: 40,
  start: portal,
  async batch({ url }, rows, folder) {
    /** @type {import("../../../portal.mjs").Sample & { accepted: Record<string, unknown>[] }} */
    const sample = await (await fetch(`${url}sample.json`)).json();
    const tool = pathToFileURL(join(folder, "sample.yaml"));
    writeFileSync(tool, sample.tool);
    const [heading, ...lines] = sample.sheet
      .trim()
      .split("\n")
      .slice(0, rows + 1);
    /** @type {import("../job.mjs").Answer[]} */
    const answers = lines.map((line) => {
      const [serial_number] = line.split(",");
      const claim = sample.accepted.find(
        (claim) => "serial_number" in claim && claim.serial_number === serial_number,
      );
      return {
        entry: { kind: "claim", serial_number, ...claim },
        outputs: { claim_number: ({ id }) => id },
        refused: !claim,
      };
    });
    return { tool, sheet: `${[heading, ...lines].join("\n")}\n`, answers };
  },
};

/**
 * One claim, by an assistant that sees each page before it acts on it.
 * @param {import("../server.mjs").Site} site
 * @param {import("../server.mjs").Entry} claim
 * @returns {import("../../assistants/session.mjs").Step[]}
 */
export function claimSteps({ username = "", password = "" }, claim) {
  return [
    {
      fields: [
        { name: "Username", value: username, secret: "username" },
        { name: "Password", value: password, secret: "password" },
      ],
      click: "Sign in",
      shows: "Dashboard",
      controlsOnly: true,
    },
    { click: "More", shows: "Warranty", controlsOnly: true },
    { click: "Warranty", shows: "New claim", controlsOnly: true },
    { click: "New claim", shows: "Customer email", controlsOnly: true },
    {
      fields: [
        { name: "Serial number", value: claim.serial_number },
        { name: "Product", value: claim.product, type: "combobox" },
        { name: "Purchase date", value: claim.purchase_date.split("-").reverse().join("/") },
        { name: "Amount (€)", value: claim.amount },
        { name: "Customer name", value: claim.customer_name },
        { name: "Customer email", value: claim.customer_email },
        { name: claim.resolution, value: "true", type: "radio" },
      ],
      click: "Submit",
      shows: "WC-",
    },
  ];
}
