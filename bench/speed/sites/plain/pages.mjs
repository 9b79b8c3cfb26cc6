// Plain HTML with no framework: a counter, a form that posts by fetch, a 12-field form and a long table.

import { html } from "../server.mjs";

export const TEXT_FIELDS = {
  badge: "Badge",
  first_name: "First name",
  last_name: "Last name",
  email: "Email",
  phone: "Phone",
  company: "Company",
  street: "Street",
  town: "Town",
};
export const COUNTRIES = ["Ireland", "Norway", "Portugal", "Slovenia"];
export const TICKETS = ["Standard", "Student", "Speaker"];
const LARGE_ROWS = 5000;

/**
 * @param {string} title
 * @param {string} body
 */
export function page(title, body) {
  return html(`<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
    <link rel="icon" href="data:,"><style>body { font: 15px sans-serif } td { padding-right: 20px }</style>
    <h1>${title}</h1>${body}</html>`);
}

export const counter = page(
  "Counter",
  `<button>Add one</button><p role="status">The count is 0.</p>
  <script>
    let count = 0;
    document.querySelector("button").onclick = () => {
      document.querySelector("p").textContent = "The count is " + ++count + ".";
    };
  </script>`,
);

export const quickForm = page(
  "Ask for a badge",
  `<form><label>Badge <input name="badge"></label> <button>Submit</button></form><p role="status"></p>
  <script>
    const form = document.querySelector("form");
    form.onsubmit = async (event) => {
      event.preventDefault();
      const reply = await fetch("/quick", { method: "POST", body: new URLSearchParams(new FormData(form)) });
      document.querySelector("p").textContent = "Saved as " + (await reply.json()).number + ".";
    };
  </script>`,
);

const inputs = Object.entries(TEXT_FIELDS).map(
  ([name, label]) =>
    `<p><label for="${name}">${label}</label> <input id="${name}" name="${name}" required></p>`,
);
const tickets = TICKETS.map(
  (name) => `<label><input type="radio" name="ticket" value="${name}">${name}</label>`,
);

export const longForm = page(
  "Register a visitor",
  `<form method="post" action="/register">${inputs.join("")}
    <p><label for="country">Country</label>
    <select id="country" name="country"><option></option><option>${COUNTRIES.join("<option>")}</select></p>
    <fieldset><legend>Ticket</legend>${tickets.join("")}</fieldset>
    <p><label><input type="checkbox" name="lunch">Lunch</label></p>
    <p><label for="remarks">Remarks</label> <textarea id="remarks" name="remarks"></textarea></p>
    <button>Submit</button>
  </form>`,
);

const orders = Array.from({ length: LARGE_ROWS }, (_, index) => {
  const cells = [`Customer ${(index * 37) % 911}`, COUNTRIES[index % 4], ((index * 7.31) % 900).toFixed(2)];
  return `<tr><td>${10001 + index}<td>${cells.join("<td>")}<td><button>Flag ${10001 + index}</button>`;
});

export const largePage = page(
  "Orders",
  `<p role="status">Nothing is flagged.</p>
  <table><thead><tr><th>Order<th>Customer<th>Country<th>Total<th>Action<tbody>${orders.join("")}</table>
  <script>
    let clicks = 0;
    document.querySelector("tbody").onclick = ({ target }) => {
      const order = target.closest("tr").cells[0].textContent;
      document.querySelector("p").textContent = "Click " + ++clicks + " flagged order " + order + ".";
    };
  </script>`,
);
