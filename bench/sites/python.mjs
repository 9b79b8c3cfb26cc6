// The sites under tests/sites that a manage.py serves.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const QUERY = `import json, sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.row_factory = sqlite3.Row
print(json.dumps([[dict(row) for row in database.execute(query)] for query in sys.argv[2:]]))`;

/**
 * @param {"django" | "apps"} project
 * @param {string[]} args What follows `serve` or `dump`.
 */
export async function serve(project, ...args) {
  const source = join(ROOT, "tests/sites", project);
  const python = pythonFor(project, join(source, "requirements.txt"));
  const manage = ["-B", join(source, "manage.py")];
  const server = spawn(python, [...manage, "serve", ...args]);
  const ended = once(server, "close");
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });

  for await (const line of createInterface({ input: server.stdout })) {
    server.stdout.resume();
    return {
      .../** @type {{ url: string, username: string, password: string }} */ (JSON.parse(line)),
      dump: () => JSON.parse(execFileSync(python, [...manage, "dump", ...args], { encoding: "utf8" })),
      stop: () => {
        server.stdin.end();
        return ended;
      },
    };
  }
  await ended;
  throw new Error(`${args[0]} did not start. The PHP apps need \`scripts/with php_apps -- …\`.\n${log}`);
}

/**
 * Reads what `dump` leaves out. Gives the rows of each query.
 * @param {string} database
 * @param {string[]} queries
 * @returns {import("./site.mjs").Entry[][]}
 */
export function select(database, ...queries) {
  return JSON.parse(execFileSync("python3", ["-c", QUERY, database, ...queries], { encoding: "utf8" }));
}

/**
 * A Python that has the site's requirements, installed on first use.
 * @param {string} project
 * @param {string} wanted
 */
function pythonFor(project, wanted) {
  const folder = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "tools", `bench-${project}`);
  const [python, installed] = [join(folder, "bin/python"), join(folder, "requirements.txt")];
  if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(wanted))) {
    execFileSync("python3", ["-m", "venv", folder]);
    execFileSync(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", wanted]);
    copyFileSync(wanted, installed);
  }
  return python;
}
