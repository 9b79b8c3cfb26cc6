// The customers and products behind Adminer.

import { join } from "node:path";
import { select, serve } from "./python.mjs";
import { Visitor } from "./visitor.mjs";

const QUERIES = [
  "SELECT 'customer' kind, id, name, email, coalesce(city, '') city, credit_limit FROM customers",
  "SELECT 'product' kind, * FROM products",
  "SELECT 'schema' kind, name id, sql FROM sqlite_master",
];

/**
 * @param {string} folder
 * @returns {Promise<import("./site.mjs").Site>}
 */
export async function adminer(folder) {
  const data = join(folder, "adminer");
  const server = await serve("apps", "adminer", data);
  return {
    ...server,
    kinds: { customer: { key: "email", blank: { city: "" } }, product: { key: "name", blank: {} } },
    records: async () => select(join(data, "shop.db"), ...QUERIES).flat(),
    async enter({ kind, ...values }, old) {
      const visitor = new Visitor(server.url);
      await visitor.submit("", {
        "auth[driver]": "sqlite",
        "auth[username]": server.username,
        "auth[password]": server.password,
        "auth[db]": "shop.db",
      });
      // Each field has a list of functions, which may start at NULL.
      const fields = Object.entries(values).flatMap(([name, value]) => [
        [`fields[${name}]`, value],
        [`function[${name}]`, ""],
      ]);
      const row = old ? `&where[id]=${old.id}` : "";
      const path = `?sqlite=&username=${server.username}&db=shop.db&edit=${kind}s${row}`;
      await visitor.submit(path, Object.fromEntries(fields));
    },
  };
}
