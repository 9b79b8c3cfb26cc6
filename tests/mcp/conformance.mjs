// Usage: node conformance.mjs [SCENARIO]…, on Node 22, with STEADYHAND_URL and STEADYHAND_TOKEN set
// Runs the client scenarios that the official suite requires for each era, but for what Steadyhand does not offer.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const NOT_OFFERED = [
  "elicitation-sep1034-client-defaults",
  "sep-2322-client-request-state",
  "auth/basic-cimd",
];
const here = import.meta.dirname;
const suite = join(here, "node_modules/@modelcontextprotocol/conformance");
const chosen = process.argv.slice(2);

for (const revision of ["2025-11-25", "2026-07-28"]) {
  const required = readFileSync(join(suite, `requirements/${revision}.yaml`), "utf8");
  const scenarios = required.match(/^client:\n((?: .*\n)+)/m)[1].match(/(?<=^ +- )\S+/gm);
  for (const scenario of scenarios) {
    if (chosen.length ? !chosen.includes(scenario) : NOT_OFFERED.includes(scenario)) continue;
    const program = ["--require", join(here, "loopback.cjs"), join(suite, "dist/index.js"), "client"];
    const client = `${process.execPath} ${join(here, "conformance-client.mjs")}`;
    const flags = ["--command", client, "--scenario", scenario, "--spec-version", revision];
    const { status, stdout, stderr } = spawnSync(process.execPath, [...program, ...flags], {
      encoding: "utf8",
    });
    // A scenario that is skipped exits with 0 too.
    const passed = status === 0 && (stdout + stderr).includes("OVERALL: PASSED");
    console.log(`${passed ? "passed" : "FAILED"} ${revision} ${scenario}`);
    if (passed) continue;
    console.error(stdout, stderr);
    process.exitCode = 1;
  }
}
