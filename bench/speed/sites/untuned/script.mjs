/** @type {import("../job.mjs").Script} */
export const script = {
  async file(page, row) {
    await page.getByRole("link", { name: "Record an invoice" }).click();
    // The form shows before the script at its foot has bound the department's list.
    await page.waitForLoadState("domcontentloaded");

    // The department goes first, so that its cost centres load while the rest is typed.
    await page.getByLabel("Department").selectOption(row.department);
    await page.getByLabel("Supplier").selectOption(row.supplier);
    await page.getByLabel("Invoice number").fill(row.invoice_number);
    await page.getByLabel("Due date").fill(row.due_date);
    await page.getByLabel("Net amount").fill(row.net_amount);
    await page.getByLabel("Cost centre").selectOption(row.cost_centre);
    await page.getByRole("button", { name: "Post invoice" }).click();

    const message = await page.getByRole("alert").innerText();
    return { voucher_number: message.match(/PV-\d+/)?.[0] };
  },
};
