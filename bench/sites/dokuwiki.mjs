// DokuWiki's users, and the pages of its top level.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { serve } from "./python.mjs";
import { Visitor } from "./visitor.mjs";

const USER_MANAGER = "doku.php?do=admin&page=usermanager";

/**
 * @param {string} folder
 * @returns {Promise<import("./site.mjs").Site>}
 */
export async function dokuwiki(folder) {
  const data = join(folder, "dokuwiki");
  const server = await serve("apps", "dokuwiki", data);
  /** @param {string} page */
  const lastSummary = (page) => {
    const changes = readFileSync(join(data, `data/meta/${page}.changes`), "utf8");
    return changes.trimEnd().split("\n").at(-1)?.split("\t")[5];
  };
  return {
    ...server,
    kinds: { user: { key: "login", blank: {} }, page: { key: "page", blank: {} } },
    async records() {
      /** @type {{ users: string[][], pages: Record<string, string> }} */
      const { users, pages } = server.dump();
      return [
        ...users.map(([login, name, email, groups]) => {
          return { kind: "user", id: login, login, name, email, groups: `${groups.split(",").sort()}` };
        }),
        ...Object.entries(pages).map(([page, text]) => {
          return { kind: "page", id: page, page, text: text.trim(), summary: lastSummary(page) };
        }),
      ];
    },
    async enter(entry, old) {
      const visitor = new Visitor(server.url);
      await visitor.submit("doku.php?do=login", { u: server.username, p: server.password });
      if (entry.kind === "page") {
        const fields = { wikitext: entry.text, summary: entry.summary, "do[save]": 1 };
        return visitor.submit(`doku.php?id=${entry.page}&do=edit`, fields);
      }
      if (old) {
        const fields = { userid_old: entry.login, usergroups: entry.groups, "fn[modify]": 1 };
        return visitor.submit(await visitor.link(USER_MANAGER, entry.login), fields);
      }
      await visitor.submit(USER_MANAGER, {
        userpass: server.password,
        userpass2: server.password,
        userid: entry.login,
        username: entry.name,
        usermail: entry.email,
        usergroups: entry.groups,
        "fn[add]": 1,
      });
    },
  };
}
