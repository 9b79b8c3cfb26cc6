// agent-browser: one `batch` call of the native program a step. Its MCP server starts that same program
// for each call, so this is its quickest form.

import { execFile } from "node:child_process";
import { chmodSync } from "node:fs";
import { promisify } from "node:util";
import { browser, installed, LOOPBACK_ONLY } from "../settings.mjs";
import { handleIn } from "./session.mjs";

/** @typedef {import("./session.mjs").Assistant} Assistant */

const CALL_LIMIT_MS = 120_000;
const VERBS = { textbox: "fill", combobox: "select", checkbox: "check", radio: "check" };

/** @type {Assistant} */
export const agentBrowser = {
  id: "agent-browser",
  name: "agent-browser",
  start: (folder) => start(folder, () => []),
};

/** @type {Assistant} */
export const patientAgentBrowser = {
  id: "agent-browser",
  name: "agent-browser, network idle",
  slow: true,
  start: (folder) => start(folder, () => [["wait", "--load", "networkidle"]]),
};

/** @type {Assistant} */
export const hintedAgentBrowser = {
  id: "agent-browser",
  name: "agent-browser, told what to wait for",
  hinted: true,
  start: (folder) => start(folder, (shows) => [["wait", "--text", shows]]),
};

/**
 * @param {string} folder
 * @param {(shows: string) => string[][]} wait
 * @returns {Promise<import("./session.mjs").Session>}
 */
async function start(folder, wait) {
  const ending = process.platform === "win32" ? ".exe" : "";
  const program = installed(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}${ending}`);
  // The package's install script would do this, but install scripts are turned off.
  chmodSync(program, 0o755);
  const env = {
    ...process.env,
    AGENT_BROWSER_NO_VERSION_CHECK: "1",
    AGENT_BROWSER_NO_WEBMCP: "1",
    AGENT_BROWSER_SOCKET_DIR: folder,
    AGENT_BROWSER_EXECUTABLE_PATH: browser,
    AGENT_BROWSER_ARGS: `--no-sandbox\n${LOOPBACK_ONLY}`,
    // Its daemon would outlive an interrupted run by an hour.
    AGENT_BROWSER_IDLE_TIMEOUT: "5m",
  };

  /** @param {string[][]} commands */
  async function batch(...commands) {
    const options = { cwd: folder, env, timeout: CALL_LIMIT_MS, maxBuffer: Infinity };
    const running = promisify(execFile)(program, ["batch", "--bail"], options);
    running.child.stdin?.end(JSON.stringify(commands));
    return (await running).stdout;
  }
  const snapshot = (controlsOnly = false) => ["snapshot", controlsOnly ? "--interactive" : "--compact"];

  return {
    open: (url, controlsOnly) => batch(["open", url], snapshot(controlsOnly)),
    look: () => batch(snapshot()),
    close: () => batch(["close"]),
    prepare({ fields = [], click, shows, controlsOnly }, lineOf) {
      const ref = (/** @type {string} */ name) => `@${handleIn(lineOf(name), /\bref=(\w+)/)}`;
      const commands = fields.map(({ name, value, type = "textbox" }) =>
        VERBS[type] === "check" ? ["check", ref(name)] : [VERBS[type], ref(name), value],
      );
      if (click) commands.push(["click", ref(click)]);
      return () => batch(...commands, ...wait(shows), snapshot(controlsOnly));
    },
  };
}
