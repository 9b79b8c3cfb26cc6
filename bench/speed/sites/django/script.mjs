/** @type {import("../job.mjs").Script} */
export const script = {
  async signIn(page, username, password) {
    await page.getByLabel("Username").fill(username);
    await page.getByLabel("Password:").fill(password);
    await page.getByRole("button", { name: "Log in" }).click();
    await page.getByRole("link", { name: "Parts", exact: true }).waitFor();
  },

  async file(page, row) {
    // Saving leads back to the list of parts.
    if (!page.url().endsWith("/part/")) await page.getByRole("link", { name: "Parts", exact: true }).click();
    await page.locator(".object-tools").getByRole("link", { name: "Add part" }).click();

    await page.locator("#id_code").fill(row.code);
    await page.locator("#id_name").fill(row.name);
    await page.locator("#id_quantity").fill(row.quantity);
    await page.locator("#id_unit_price").fill(row.unit_price);
    await page.locator("#id_received_on").fill(row.received_on);
    if (row.in_stock === "no") await page.locator("#id_in_stock").uncheck();
    await page.locator("#id_condition").selectOption({ label: row.condition });
    await page.locator("#id_supplier").selectOption({ label: row.supplier });
    await page.locator("#id_contact_email").fill(row.contact_email);
    await page.locator("#id_notes").fill(row.notes);
    await page.getByRole("button", { name: "Save", exact: true }).click();

    await page.locator(".messagelist .success").waitFor();
    return {};
  },
};
