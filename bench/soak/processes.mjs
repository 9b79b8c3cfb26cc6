// The processes that one server has started, as Linux's /proc shows them.

import { readdirSync, readFileSync } from "node:fs";

/** @typedef {{ id: number, parent: number, birth: string, isZombie: boolean }} Process */

/** A process may end at any moment. @param {number | string} id @param {string} file */
function read(id, file) {
  try {
    return readFileSync(`/proc/${id}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** @returns {Process[]} */
function all() {
  return readdirSync("/proc")
    .filter(Number)
    .map((id) => ({ id, fields: read(id, "stat").split(") ").at(-1)?.split(" ") ?? [] }))
    .map(({ id, fields }) => ({
      id: Number(id),
      parent: Number(fields[1]),
      birth: `${id} at ${fields[19]}`,
      isZombie: fields[0] === "Z",
    }));
}

/** @param {number} server @param {string} folder Its scratch folder, which its browsers' arguments name. */
export function familyOf(server, folder) {
  const seen = new Set();

  /** @param {number} id @returns {Process[]} */
  function descendants(id, among = all()) {
    const children = among.filter(({ parent }) => parent === id);
    for (const { birth } of children) seen.add(birth);
    return children.flatMap((child) => [child, ...descendants(child.id, among)]);
  }

  /** @param {Process[]} processes */
  function kill(processes) {
    for (const { id } of processes) {
      try {
        process.kill(id, "SIGKILL");
      } catch {
        // It has ended by itself.
      }
    }
  }

  return {
    killBrowsers: () => kill(descendants(server).filter(({ parent }) => parent === server)),
    killTabs: () =>
      kill(descendants(server).filter(({ id }) => read(id, "cmdline").includes("--type=renderer"))),
    megabytes: () => Number(read(server, "status").match(/VmRSS:\s*(\d+)/)?.[1]) / 1024,
    openFiles: () => readdirSync(`/proc/${server}/fd`).length,

    /** Orphans count too, unless they are dead: to reap those is the system's job. */
    strays() {
      const own = descendants(server);
      const isOrphan = (/** @type {Process} */ { id, birth, isZombie }) =>
        id !== server && !isZombie && (seen.has(birth) || read(id, "cmdline").includes(folder));
      return [
        ...new Set([...own, ...all().filter(isOrphan)].map(({ id }) => `${id} ${read(id, "comm").trim()}`)),
      ];
    },
  };
}
