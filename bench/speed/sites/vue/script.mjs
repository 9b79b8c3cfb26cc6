/** @type {import("../job.mjs").Script} */
export const script = {
  async file(page, row) {
    await page.getByRole("button", { name: "Book a room" }).click();
    await page.getByLabel("Room").selectOption(row.room);
    await page.getByLabel("Day").fill(row.day);
    await page.getByLabel("Attendees").fill(row.attendees);
    await page.getByRole("button", { name: "Next" }).click();

    await page.getByLabel("Organiser").fill(row.organiser);
    await page.getByLabel("Subject").fill(row.subject);
    if (row.catering === "yes") await page.getByLabel("Catering").check();
    await page.getByRole("button", { name: "Confirm booking" }).click();

    const message = await page.getByText("Booking reference:").innerText();
    return { booking_reference: message.match(/BK-\d+/)?.[0] };
  },
};
