// The purchase ledger's pages, rendered on the server.

/** @typedef {Record<string, any>} Invoice */

export const SUPPLIERS = ["Brightwell Paper", "Corvid Couriers", "Dunmore Electrical", "Eastgate Cleaning"];

/** @type {Record<string, { approver: string, centres: string[] }>} */
export const DEPARTMENTS = {
  Facilities: { approver: "Moira Kemp", centres: ["Repairs", "Security", "Utilities"] },
  Marketing: { approver: "Jonas Eklund", centres: ["Events", "Print", "Research"] },
  Operations: { approver: "Farah Siddiqui", centres: ["Freight", "Packaging", "Vehicles"] },
};

/** @param {unknown} value */
const safe = (value) => `${value}`.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {string[]} names */
const options = (names) =>
  `<option value="">Choose…</option>${names.map((name) => `<option>${name}</option>`).join("")}`;

/**
 * @param {string} title
 * @param {string} content
 */
function layout(title, content) {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${title} - Purchase ledger</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/bootstrap.css">
<nav class="navbar navbar-expand bg-body-tertiary px-4">
  <span class="navbar-brand">Purchase ledger</span>
  <div class="navbar-nav">
    <a class="nav-link" href="/">Register</a>
    <a class="nav-link" href="/invoices/new">Record an invoice</a>
  </div>
</nav>
<main class="container py-4"><h1 class="h3 mb-3">${title}</h1>${content}</main>
<script src="/jquery.js"></script>
<script>
  $("#department").on("change", function () {
    const centre = $("#cost_centre").prop("disabled", true);
    $("#approver").text("");
    if (!this.value) return;
    $.getJSON("/department", { name: this.value }, ({ approver, centres }) => {
      centre.empty().append(new Option("Choose…", ""), centres.map((name) => new Option(name))).prop("disabled", false);
      $("#approver").text("Goes for approval to " + approver);
    });
  });
  $("form").on("submit", function () {
    $(this).find("button").prop("disabled", true);
  });
</script>
</html>`;
}

/** @param {Invoice[]} invoices */
export function register(invoices) {
  const columns = {
    id: "Voucher",
    supplier: "Supplier",
    invoice_number: "Invoice",
    cost_centre: "Cost centre",
    net_amount: "Net",
  };
  const rows = invoices.map(
    (invoice) =>
      `<tr>${Object.keys(columns)
        .map((name) => `<td>${safe(invoice[name])}</td>`)
        .join("")}</tr>`,
  );
  const head = Object.values(columns).map((label) => `<th>${label}</th>`);
  return layout(
    "Latest invoices",
    `<table class="table table-striped"><thead><tr>${head.join("")}</tr></thead><tbody>${rows.join("")}</tbody></table>`,
  );
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} control
 */
const field = (name, label, control) =>
  `<div class="col-6"><label class="form-label" for="${name}">${label}</label>${control}</div>`;

/** @type {(name: string, label: string, attributes?: string) => string} */
const input = (name, label, attributes = "") =>
  field(name, label, `<input class="form-control" id="${name}" name="${name}" required ${attributes}>`);

/** @type {(name: string, label: string, choices: string[]) => string} */
const select = (name, label, choices) =>
  field(
    name,
    label,
    `<select class="form-select" id="${name}" name="${name}" required ${choices.length ? "" : "disabled"}>${options(choices)}</select>`,
  );

export const FORM = layout(
  "New invoice",
  `<form class="row g-3" method="post" action="/invoices">
  ${select("supplier", "Supplier", SUPPLIERS)}
  ${input("invoice_number", "Invoice number")}
  ${input("due_date", "Due date", 'placeholder="YYYY-MM-DD"')}
  ${input("net_amount", "Net amount", 'inputmode="decimal"')}
  ${select("department", "Department", Object.keys(DEPARTMENTS))}
  ${select("cost_centre", "Cost centre", [])}
  <p class="form-text" id="approver" aria-live="polite"></p>
  <div><button class="btn btn-primary">Post invoice</button> <a class="btn btn-link" href="/">Cancel</a></div>
</form>`,
);

/** @param {Invoice} invoice */
export function receipt({ id, supplier, net_amount, due_date }) {
  return layout(
    "Invoice posted",
    `<div class="alert alert-success" role="alert">Posted to the ledger. Voucher number: ${id}</div>
<p>${safe(supplier)} is owed ${safe(net_amount)} before tax, by ${safe(due_date)}.</p>`,
  );
}
