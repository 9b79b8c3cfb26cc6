// Serves MiniWoB++ with a fixed seed and no time limit, and keeps each task's first reward.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize, resolve } from "node:path";

const VERSION = "1.1.0";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

/** @returns {string} the folder of pages, fetched from PyPI on first use */
function pages() {
  const folder = resolve(process.env.CARGO_TARGET_DIR ?? "target", `tools/miniwob-${VERSION}`);
  if (!existsSync(folder)) {
    execFileSync("python3", [
      "-m",
      "pip",
      "install",
      "--quiet",
      "--no-deps",
      "--target",
      folder,
      `miniwob==${VERSION}`,
    ]);
  }
  return join(folder, "miniwob/html");
}

/**
 * What the benchmark's own driver does to start an episode, and a report of the raw reward.
 * @param {string} task
 * @param {number} seed
 */
function starter(task, seed) {
  return `<script>addEventListener("load", () => setTimeout(() => {
    const report = (fields) => { new Image().src = "/report?" + new URLSearchParams({ task: "${task}", ...fields }); };
    const end = core.endEpisode;
    core.endEpisode = (...given) => { end(...given); report({ reward: WOB_RAW_REWARD_GLOBAL }); };
    core.EPISODE_MAX_TIME = 2e9;
    core.countdownTimer = () => {};
    Math.seedrandom(${seed});
    core.startEpisodeReal();
    const said = core.getUtterance();
    report({ utterance: said.utterance ?? said });
  }))</script>`;
}

/** @param {number} seed */
export async function serveTasks(seed) {
  const root = pages();
  const names = readdirSync(join(root, "miniwob")).flatMap((file) =>
    file.endsWith(".html") ? [file.slice(0, -5)] : [],
  );
  /** @type {Map<string, number>} */
  const rewards = new Map();
  /** @type {Map<string, string>} */
  const utterances = new Map();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "/", "http://127.0.0.1");
    if (pathname === "/report") {
      const [task, reward, utterance] = ["task", "reward", "utterance"].map((name) => searchParams.get(name));
      if (task && utterance) utterances.set(task, utterance);
      if (task && reward && !rewards.has(task)) rewards.set(task, Number(reward));
      return response.writeHead(204).end();
    }
    const content = await readFile(join(root, normalize(pathname))).catch(() => null);
    const task = names.find((name) => pathname === `/miniwob/${name}.html`);
    response.writeHead(content ? 200 : 404, {
      "content-type": TYPES[extname(pathname)] ?? "application/octet-stream",
    });
    return response.end(task ? content + starter(task, seed) : content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    names,
    rewards,
    utterances,
    /** @param {string} task */
    url: (task) => `http://127.0.0.1:${port}/miniwob/${task}.html`,
    stop: () => server.close().closeAllConnections(),
    /** A task counts as won when its raw reward is above zero, as in the benchmark's papers. */
    score() {
      const won = names.filter((name) => (rewards.get(name) ?? 0) > 0);
      const full = won.filter((name) => rewards.get(name) === 1).length;
      const missed = names.filter((name) => !won.includes(name));
      const lost = missed.filter((name) => rewards.has(name));
      const share = ((100 * won.length) / names.length).toFixed(1);
      return `Seed ${seed}: ${won.length} of ${names.length} won (${share}%), ${full} with the full reward.
Lost: ${lost.join(" ")}
Not finished: ${missed.filter((name) => !lost.includes(name)).join(" ")}\n`;
    },
  };
}
