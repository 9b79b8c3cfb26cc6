// Parts in Django's admin.

import { django } from "../../../sites/django.mjs";
import { batchOf, pick } from "../job.mjs";

/** @type {import("../job.mjs").Job} */
export const djangoJob = {
  id: "django",
  name: "Django admin",
  rows: 20,
  start: django,
  batch: (_, rows) =>
    batchOf(new URL("tool.yaml", import.meta.url), rows, (row) => ({
      entry: {
        kind: "part",
        code: `SP-${7000 + row}`,
        name: `${pick(["Hex bolt", "Wing nut", "Spring washer"], row)} M${row + 2}`,
        quantity: 5 * row,
        unit_price: row + 0.25,
        received_on: `2026-03-${10 + (row % 19)}`,
        in_stock: row % 4 !== 0,
        condition: pick(["New", "Like new", "Refurbished"], row),
        supplier: pick(["Acme", "Acme Fasteners", "Müller & Söhne", "O'Hara Tools"], row),
        contact_email: `goods${row}@example.com`,
        notes: `Pallet ${row}, checked on arrival.`,
      },
    })),
};
