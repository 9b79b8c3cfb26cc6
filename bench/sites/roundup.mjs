// Roundup's issues, keywords and users.

import { join } from "node:path";
import { select, serve } from "./python.mjs";
import { Visitor } from "./visitor.mjs";

const QUERIES = [
  "SELECT _issue.id, _status._name status FROM _issue LEFT JOIN _status ON _status.id = _issue._status",
  "SELECT 'keyword' kind, id, _name name FROM _keyword",
  `SELECT 'user' kind, id, _username username, _realname realname, _phone phone, _organisation organisation,
     _address address FROM _user`,
];

/**
 * @param {string} folder
 * @returns {Promise<import("./site.mjs").Site>}
 */
export async function roundup(folder) {
  const data = join(folder, "roundup");
  const server = await serve("apps", "roundup", data);
  const visitor = new Visitor(server.url);
  /** @type {Promise<void> | undefined} */
  let signedIn;
  return {
    ...server,
    kinds: {
      issue: { key: "title", blank: { status: "unread", assigned_to: null, notes: [] } },
      keyword: { key: "name", blank: {} },
      user: { key: "username", blank: {} },
    },
    async records() {
      const [statuses, ...others] = select(join(data, "db/db"), ...QUERIES);
      const issues = /** @type {{ id: string }[]} */ (server.dump()).map((issue) => {
        return { kind: "issue", ...issue, status: statuses.find(({ id }) => `${id}` === issue.id)?.status };
      });
      return [...issues, ...others.flat()];
    },
    async enter({ kind, assigned_to, notes, ...fields }, old) {
      signedIn ??= visitor.submit("", { __login_name: server.username, __login_password: server.password });
      await signedIn;
      if (assigned_to) fields.assignedto = assigned_to;
      if (notes?.length > (old?.notes?.length ?? 0)) fields["@note"] = notes.at(-1);
      await visitor.submit(`${kind}${old?.id ?? ""}?@template=item`, fields);
    },
  };
}
