// A chat-completions endpoint on loopback whose answers come from outside: a model with no API, or a person.
// Usage: node bench/models/stand-in.mjs PORT, then run with OPENAI_BASE_URL=http://127.0.0.1:PORT/v1 and
// --model compatible/stand-in.
//
//   GET  /next    waits for a prompt and gives it, with its system text if that has changed
//   POST /answer  takes the JSON that answers it, and then does as /next

import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const LONGEST_WAIT_MS = 100_000;
const CHARACTERS_A_TOKEN = 4;

/** @type {{ system: string, user: string, reply: import("node:http").ServerResponse }[]} */
const waiting = [];
const arrivals = new EventEmitter();
let lastSystem = "";

async function next() {
  if (!waiting.length) {
    await once(arrivals, "prompt", { signal: AbortSignal.timeout(LONGEST_WAIT_MS) }).catch(() => {});
  }
  if (!waiting.length) return "NO PROMPT\n";
  const { system, user } = waiting[0];
  const shown = system === lastSystem ? "(as before)" : system;
  lastSystem = system;
  return `=== SYSTEM ===\n${shown}\n=== USER ===\n${user}\n`;
}

/** @param {string} content */
function answer(content) {
  const asked = waiting.shift();
  if (!asked) return;
  const tokens = (/** @type {string} */ words) => Math.ceil(words.length / CHARACTERS_A_TOKEN);
  const usage = { prompt_tokens: tokens(asked.system + asked.user), completion_tokens: tokens(content) };
  asked.reply.setHeader("content-type", "application/json");
  asked.reply.end(JSON.stringify({ choices: [{ finish_reason: "stop", message: { content } }], usage }));
}

const server = createServer(async (request, reply) => {
  const body = await text(request);
  if (request.url === "/v1/chat/completions") {
    const [system, user] = JSON.parse(body).messages;
    waiting.push({ system: system.content, user: user.content, reply });
    arrivals.emit("prompt");
    return;
  }
  if (request.url === "/answer") answer(body);
  reply.end(await next());
});
server.listen(Number(process.argv[2]), "127.0.0.1");
