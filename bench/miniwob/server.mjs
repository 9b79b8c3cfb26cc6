// Starts `steadyhand mcp` for the loopback host, in a scratch home.

import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const binary = resolve(process.env.STEADYHAND_BIN ?? "target/release/steadyhand");
export const scratch = mkdtempSync(join(tmpdir(), "steadyhand-miniwob-"));
export const env = /** @type {Record<string, string>} */ ({
  ...process.env,
  STEADYHAND_HOME: join(scratch, "home"),
});

export async function connect() {
  const client = new Client({ name: "miniwob", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: binary, args: ["mcp", "--allow", "127.0.0.1"], env }),
  );
  return client;
}
