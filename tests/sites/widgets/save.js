/**
 * Makes the page's form post the widgets' own state, and say so.
 * @param {() => unknown} state
 */
function saves(state) {
  document.querySelector("form")?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const headers = { "content-type": "application/json" };
    const reply = await fetch("/save", { method: "POST", headers, body: JSON.stringify(state()) });
    const status = document.querySelector("[role=status]");
    if (status) status.textContent = reply.ok ? "Saved" : "Could not save";
  });
}
