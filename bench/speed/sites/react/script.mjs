/** @type {import("../job.mjs").Script} */
export const script = {
  async file(page, row) {
    await page.getByLabel("Find a customer").fill(row.account);
    // A locator backs off between looks, and would sleep well past the debounce. This looks at each frame.
    await page.waitForFunction(
      (account) => document.querySelector("td")?.textContent === account,
      row.account,
    );
    await page.getByRole("row", { name: row.account }).getByRole("button", { name: "New order" }).click();

    await page.getByLabel("Reference").fill(row.reference);
    await page.getByLabel("Item").selectOption(row.item);
    await page.getByLabel("Quantity").fill(row.quantity);
    if (row.express === "yes") await page.getByLabel("Express").check();
    await page.getByLabel("Delivery note").fill(row.delivery_note);
    await page.getByRole("button", { name: "Place order" }).click();

    const message = await page.getByText("The order number is").innerText();
    return { order_number: message.match(/OR-\d+/)?.[0] };
  },
};
