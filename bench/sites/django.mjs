// The parts, suppliers, groups and users of Django's admin.

import { join } from "node:path";
import { select, serve } from "./python.mjs";
import { Visitor } from "./visitor.mjs";

const QUERIES = [
  `SELECT 'part' kind, part.id, code, part.name, quantity, unit_price, received_on, in_stock,
     CASE condition WHEN 'N' THEN 'New' WHEN 'L' THEN 'Like new' ELSE 'Refurbished' END condition,
     supplier.name supplier, contact_email, notes
   FROM stock_part part JOIN stock_supplier supplier ON supplier.id = supplier_id`,
  "SELECT 'supplier' kind, id, name FROM stock_supplier",
  "SELECT 'group' kind, id, name FROM auth_group",
  "SELECT 'user' kind, id, username, first_name, last_name, email, is_active, is_superuser FROM auth_user",
];

/**
 * @param {string} folder
 * @returns {Promise<import("./site.mjs").Site>}
 */
export async function django(folder) {
  const database = join(folder, "stock.db");
  const server = await serve("django", database);
  const visitor = new Visitor(server.url);
  /** @type {Promise<void> | undefined} */
  let signedIn;
  return {
    ...server,
    kinds: {
      part: { key: "code", blank: { quantity: 1, in_stock: true, notes: "" } },
      supplier: { key: "name", blank: {} },
      group: { key: "name", blank: {} },
      user: { key: "username", blank: {} },
    },
    records: async () =>
      select(database, ...QUERIES)
        .flat()
        .map((entry) => (entry.kind === "part" ? { ...entry, in_stock: entry.in_stock === 1 } : entry)),
    async enter({ kind, ...fields }, old) {
      signedIn ??= visitor.submit("login/", { username: server.username, password: server.password });
      await signedIn;
      const app = ["group", "user"].includes(kind) ? "auth" : "stock";
      await visitor.submit(`${app}/${kind}/${old ? `${old.id}/change` : "add"}/`, fields);
    },
  };
}
