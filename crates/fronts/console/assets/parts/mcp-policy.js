// The organisation's patterns and blocks for MCP servers, each written as a line.

import { fieldsOf } from "./fields.js";
import { card } from "./ui.js";

/** @param {{patterns: {pattern: string, allow: boolean}[], blocks: {server: string, tool?: string | null}[]}} rules */
export function mcpPolicy(rules) {
  const field = fieldsOf({
    get patterns() {
      return rules.patterns.map(({ pattern, allow }) => `${allow ? "allow" : "deny"} ${pattern}`);
    },
    set patterns(lines) {
      rules.patterns = (lines ?? []).map((line) => ({
        pattern: line.replace(/^(allow|deny)\s+/i, ""),
        allow: !/^deny\s/i.test(line),
      }));
    },
    get blocks() {
      return rules.blocks.map(({ server, tool }) => (tool ? `${server} ${tool}` : server));
    },
    set blocks(lines) {
      rules.blocks = (lines ?? [])
        .map((line) => line.split(/\s+(.*)/))
        .map(([server, tool]) => ({ server, tool: tool ?? null }));
    },
  });
  return card(
    "MCP servers",
    field.list("patterns", "Address patterns", {
      rows: 3,
      placeholder: "Any server",
      hint: "Such as `deny https://lab.example.com`, then `allow https://*.example.com/*`. The first line that matches decides, and a server that matches none is refused.",
    }),
    field.list("blocks", "Blocked servers and tools", {
      placeholder: "None",
      hint: "An address pattern on each line. Put a tool's name after it to block only that tool.",
    }),
  );
}
