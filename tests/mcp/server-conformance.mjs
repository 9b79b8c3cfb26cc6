// Usage: node server-conformance.mjs URL KEY
// Runs the official suite's server scenarios that concern a server with tools, and no sessions.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SUITE = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const BOTH = ["tools-list", "tools-call-simple-text", "tools-call-error", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping", ...BOTH],
  "2026-07-28": [
    "server-stateless",
    "caching",
    "http-header-validation",
    "server-sse-multiple-streams",
    ...BOTH,
  ],
};
/** Checks within those scenarios that ask for sampling, elicitation, logging, prompts or resources. */
const NOT_OFFERED = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
  "sep-2549-prompts-list-caching-hints",
  "sep-2549-resources-list-caching-hints",
  "sep-2549-resources-templates-list-caching-hints",
];

const [address, key] = process.argv.slice(2);
const target = new URL(address);

// The suite cannot send a key, so this adds one, and changes nothing else.
const proxy = createServer((asked, answer) => {
  const headers = [...asked.rawHeaders, "x-api-key", key];
  const onward = request(target, { method: asked.method, headers }, (reply) =>
    reply.pipe(answer.writeHead(reply.statusCode, reply.rawHeaders)),
  );
  asked.pipe(onward.on("error", () => answer.destroy()));
}).listen(0, "127.0.0.1");
await once(proxy, "listening");
const url = `http://127.0.0.1:${proxy.address().port}${target.pathname}`;

let faults = 0;
for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const folder = await mkdtemp(join(tmpdir(), "conformance-"));
    const flags = ["--url", url, "--scenario", scenario, "--spec-version", version, "--output-dir", folder];
    await once(spawn(process.execPath, [SUITE, "server", ...flags], { stdio: "ignore" }), "exit");
    const files = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith("checks.json"));
    const checks = files.length ? JSON.parse(await readFile(join(folder, files[0]), "utf8")) : [];
    await rm(folder, { recursive: true });
    const failed = checks.filter(
      ({ id, status }) => ["FAILURE", "WARNING"].includes(status) && !NOT_OFFERED.includes(id),
    );
    const passed = checks.filter(({ status }) => status === "SUCCESS").length;
    console.log(`${version} ${scenario}: ${passed} of ${checks.length} passed`);
    for (const { id, errorMessage } of failed) console.log(`  ${id}: ${errorMessage}`);
    if (failed.length || !passed) faults++;
  }
}
process.exit(faults ? 1 : 0);
