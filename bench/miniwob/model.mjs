// Lets any model with a shell play MiniWoB++ through `steadyhand mcp` alone, one attempt a task.
// Usage: node bench/miniwob/model.mjs SEED PORT, then for each player (any name; each gets a browser):
//   curl 127.0.0.1:PORT/PLAYER/tools              the MCP tools, as listed
//   curl 127.0.0.1:PORT/PLAYER/next               begins the next task that nobody has had
//   curl 127.0.0.1:PORT/PLAYER/act -d '{…}'       calls a tool; a picture is saved, and its path given
//   curl 127.0.0.1:PORT/score

import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { connect, scratch } from "./server.mjs";
import { serveTasks } from "./tasks.mjs";

const tasks = await serveTasks(Number(process.argv[2]));
const waiting = [...tasks.names];
/** @type {Map<string, ReturnType<typeof connect>>} */
const players = new Map();
let pictures = 0;

/** @param {{ text?: string, data?: string }} block */
function show(block) {
  if (!block.data) return block.text;
  const path = join(scratch, `${++pictures}.jpg`);
  writeFileSync(path, Buffer.from(block.data, "base64"));
  return path;
}

/**
 * @param {string} player
 * @param {string} name
 * @param {string} body
 */
async function answer(player, name, body) {
  if (player === "score") return tasks.score();
  const client = await (players.get(player) ?? players.set(player, connect()).get(player));
  if (!client || name === "tools") return JSON.stringify(await client?.listTools());
  if (name === "begin" || /"(navigate|back)"/.test(body)) return "Each task gets one attempt: use next.";
  const task = name === "next" ? waiting.shift() : undefined;
  if (name === "next" && !task) return "No tasks are left.";
  const call = task
    ? { name: "begin", arguments: { url: tasks.url(task) } }
    : { name, arguments: JSON.parse(body || "{}") };
  const { content } = await client.callTool(call);
  return /** @type {{ text?: string, data?: string }[]} */ (content).map(show).join("\n");
}

createServer(async (request, response) => {
  const [, player = "", name = ""] = (request.url ?? "").split("/");
  response.end(`${await answer(player, name, await text(request)).catch(String)}\n`);
}).listen(Number(process.argv[3]), "127.0.0.1");
