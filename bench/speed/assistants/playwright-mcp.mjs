// Playwright MCP: `browser_fill_form` for all the fields, then a click, whose reply has the page.

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { browser, installed, LOOPBACK_ONLY, VIEWPORT } from "../settings.mjs";
import { connect } from "./mcp.mjs";
import { handleIn } from "./session.mjs";

/** @type {import("./session.mjs").Assistant} */
export const playwrightMcp = {
  id: "playwright-mcp",
  name: "Playwright MCP, settle 0",
  start: (folder) => start(folder, false),
};

/** @type {import("./session.mjs").Assistant} */
export const patientPlaywrightMcp = {
  id: "playwright-mcp",
  name: "Playwright MCP, default settle",
  slow: true,
  start: (folder) => start(folder, true),
};

/**
 * @param {string} folder
 * @param {boolean} settles
 * @returns {Promise<import("./session.mjs").Session>}
 */
async function start(folder, settles) {
  const config = join(folder, "playwright.json");
  const settings = { launchOptions: { args: [LOOPBACK_ONLY] }, contextOptions: { viewport: VIEWPORT } };
  writeFileSync(config, JSON.stringify({ browser: settings }));
  const server = await connect(
    [
      ...[process.execPath, installed("@playwright/mcp/cli.js"), "--config", config],
      ...["--headless", "--isolated", "--no-sandbox", "--no-webmcp", "--executable-path", browser],
      ...["--codegen", "none", "--timeout-action", "60000", ...(settles ? [] : ["--timeout-settle", "0"])],
    ],
    { cwd: folder, env: process.env },
  );

  /** @type {typeof server.call} A reply with no diff links to a file, which is read without a further call. */
  const call = async (name, input) => {
    const reply = await server.call(name, input);
    const link = reply.match(/\[Snapshot\]\((.+?)\)/)?.[1];
    return link && !reply.includes("```diff")
      ? `${reply}\n${readFileSync(resolve(folder, link), "utf8")}`
      : reply;
  };
  const look = () => call("browser_snapshot");

  return {
    open: (url) => call("browser_navigate", { url }),
    look,
    close: server.close,
    prepare({ fields = [], click }, lineOf) {
      const ref = (/** @type {string} */ name) => handleIn(lineOf(name), /\[ref=(\w+)\]/);
      const form = fields.map(({ name, value, type = "textbox" }) => ({
        name,
        type,
        value,
        target: ref(name),
      }));
      const target = click && ref(click);
      if (settles && !click && form.length === 1 && form[0].type === "textbox") {
        // Only typing key by key waits for what the text sets off.
        return () => call("browser_type", { target: form[0].target, text: form[0].value, slowly: true });
      }
      return async () => {
        const filled = form.length ? await call("browser_fill_form", { fields: form }) : "";
        return filled + (await (target ? call("browser_click", { target }) : look()));
      };
    },
  };
}
