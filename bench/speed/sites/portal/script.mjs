/** @type {import("../job.mjs").Script} */
export const script = {
  async signIn(page, username, password) {
    await page.getByLabel("Username").fill(username);
    await page.getByLabel("Password").fill(password);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByRole("button", { name: "More" }).waitFor();
  },

  async file(page, row) {
    await page.getByRole("button", { name: "More" }).click();
    await page.getByRole("link", { name: "Warranty" }).click();
    await page.getByRole("link", { name: "New claim" }).click();

    await page.getByLabel("Serial number").fill(row["Serial number"]);
    await page.getByLabel("Product").selectOption({ label: row.Product });
    await page.getByLabel("Purchase date").fill(row["Purchase date"].split("-").reverse().join("/"));
    await page.getByLabel("Amount").fill(row.Amount);
    await page.getByLabel("Customer name").fill(row["Customer name"]);
    await page.getByLabel("Customer email").fill(row["Customer email"]);
    await page.getByRole("radio", { name: row.Resolution }).check();
    if (row.Urgent === "yes") await page.getByLabel("Urgent").check();
    if (row.Notes) await page.getByLabel("Notes").fill(row.Notes);
    await page.getByRole("button", { name: "Submit" }).click();

    const answer = await page
      .getByText(/^WC-\d+$/)
      .or(page.getByRole("alert"))
      .innerText();
    return answer.startsWith("WC-") ? { claim_number: answer } : {};
  },
};
