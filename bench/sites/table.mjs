/**
 * Makes records of one kind from rows of values. A short row leaves the later fields out.
 * @param {string} kind
 * @param {string} fields
 * @param {unknown[][]} rows
 * @returns {import("./site.mjs").Entry[]}
 */
export function table(kind, fields, ...rows) {
  const names = fields.split(" ");
  return rows.map((row) => ({ kind, ...Object.fromEntries(row.map((value, at) => [names[at], value])) }));
}
