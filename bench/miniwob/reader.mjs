// Scores the reader on MiniWoB++: each task's own sentence, unchanged, is the tool's one step after "Open".
// Usage: node bench/miniwob/reader.mjs [SEED]

import { execFile } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, connect, env, scratch } from "./server.mjs";
import { serveTasks } from "./tasks.mjs";

const tasks = await serveTasks(Number(process.argv[2] ?? 1));
const client = await connect();
for (const task of tasks.names) {
  await client.callTool({ name: "begin", arguments: { url: tasks.url(task) } });
}
await client.close();

for (const task of tasks.names) {
  const tool = join(scratch, "task.yaml");
  const instructions = `Open ${tasks.url(task)}\n${tasks.utterances.get(task) ?? ""}`;
  writeFileSync(tool, JSON.stringify({ name: task, description: "One MiniWoB++ episode.", instructions }));
  /** @type {string} */
  const line = await new Promise((done) =>
    execFile(binary, ["run", tool, "--json"], { env }, (_, output) => done(output)),
  );
  const ending = line ? (JSON.parse(line).error?.code ?? "completed") : "not read";
  console.error(`${task}: ${tasks.rewards.get(task) ?? "no reward"}, ${ending}`);
}
console.log(tasks.score());
tasks.stop();
rmSync(scratch, { recursive: true });
