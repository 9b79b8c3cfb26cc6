// A client for any MCP server on standard input and output.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const CALL_LIMIT_MS = 120_000;
const LARGEST_REPLY = 64 * 1024 * 1024;

/**
 * @param {string[]} commandLine
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} place
 */
export async function connect([command, ...args], { cwd, env }) {
  const transport = new StdioClientTransport({
    command,
    args,
    cwd,
    env: /** @type {Record<string, string>} */ (env),
    stderr: "ignore",
    maxBufferSize: LARGEST_REPLY,
  });
  const client = new Client({ name: "speed", version: "1" });
  await client.connect(transport);
  return {
    close: () => client.close(),
    /**
     * The text of a tool's reply.
     * @param {string} name
     * @param {Record<string, unknown>} input
     */
    async call(name, input = {}) {
      const reply = await client.callTool({ name, arguments: input }, undefined, { timeout: CALL_LIMIT_MS });
      const parts = /** @type {{ text?: string }[]} */ (reply.content);
      const text = parts.map((part) => part.text ?? "").join("\n");
      if (reply.isError) throw new Error(`${name}: ${text.slice(0, 600)}`);
      return text;
    },
  };
}
