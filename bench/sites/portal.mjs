// The demo portal's claims.

import { startPortal } from "../portal.mjs";
import { binary, placeIn } from "../product.mjs";
import { Visitor } from "./visitor.mjs";

/**
 * @param {string} folder
 * @returns {Promise<import("./site.mjs").Site>}
 */
export async function portal(folder) {
  const { url, sample, claims, stop } = await startPortal(binary, placeIn(folder));
  const { username, password } = sample;
  return {
    url: `${url}/`,
    username,
    password,
    stop,
    kinds: { claim: { key: "serial_number", blank: { urgent: false, notes: "" } } },
    records: async () =>
      (await claims()).map(({ number, ...rest }) => ({ kind: "claim", id: number, ...rest })),
    async enter(claim) {
      const visitor = new Visitor(url);
      await visitor.submit("/sign-in", { username, password });
      await visitor.submit("/warranty/new", {
        serial: claim.serial_number,
        product: claim.product,
        purchased: claim.purchase_date.split("-").reverse().join("/"),
        amount: claim.amount,
        customer: claim.customer_name,
        email: claim.customer_email,
        resolution: claim.resolution,
        urgent: claim.urgent ?? false,
        notes: claim.notes,
      });
    },
  };
}
