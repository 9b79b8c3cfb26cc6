// Plain steps that call one to three things by other words than the page does. The answers are model-labelled.

/** @typedef {import("../jobs.mjs").Entry} Entry */

const CLAIM = {
  kind: "claim",
  serial_number: "30551872",
  product: "Doria stand mixer",
  purchase_date: "2026-05-09",
  amount: "310.00",
  customer_name: "Siobhán Kelly",
  customer_email: "skelly@example.com",
  resolution: "Replacement",
};
const PART = {
  kind: "part",
  code: "GS-14",
  name: "Door gasket",
  quantity: 25,
  unit_price: 3.8,
  received_on: "2026-06-02",
  condition: "Like new",
  supplier: "O'Hara Tools",
  contact_email: "orders@example.com",
};
const CUSTOMER = {
  kind: "customer",
  name: "Lena Voss",
  email: "lena@example.com",
  city: "Bremen",
  credit_limit: 2500,
};
const ISSUE = { kind: "issue", title: "Scanner skips pages", priority: "bug" };

/**
 * @param {Entry} entry
 * @param {string} [output] The output that gives the record's number.
 */
const files = (entry, output) => [
  { entry, outputs: output ? { [output]: (/** @type {Entry} */ it) => it.id } : {} },
];

/** @type {Record<string, import("../jobs.mjs").Answers>} */
export const ANSWERS = {
  "portal-guarantees": {
    means: { Guarantees: "Warranty", "Start a case": "New claim" },
    rows: files(CLAIM, "claim_number"),
  },
  "portal-buyer": {
    means: { Buyer: "Customer name", "Sum paid": "Amount" },
    rows: files(CLAIM, "claim_number"),
  },
  "portal-rush": {
    means: { "Rush job": "Urgent", Send: "Submit" },
    rows: files({ ...CLAIM, urgent: true }, "claim_number"),
  },
  "portal-appliance": {
    means: { Appliance: "Product", "Bought on": "Purchase date", Remarks: "Notes" },
    rows: files({ ...CLAIM, notes: "The motor smells of burning." }, "claim_number"),
  },
  "portal-remedy": {
    means: { "Report a fault": "New claim", "Remedy wanted": "Resolution" },
    rows: files(CLAIM, "claim_number"),
  },
  "django-components": { means: { Components: "Parts", "New component": "Add part" }, rows: files(PART) },
  "django-sku": {
    means: { SKU: "Code", "Cost each": "Unit price", "Delivery date": "Received on" },
    rows: files(PART),
  },
  "django-vendor": {
    means: { Vendors: "Suppliers", "Create vendor": "Add supplier", Company: "Name" },
    rows: files({ kind: "supplier", name: "Nordic Springs AB" }),
  },
  "django-sold-out": {
    means: { "Number of units": "Quantity", Available: "In stock" },
    seed: [PART],
    rows: files({ kind: "part", code: "GS-14", quantity: 2, in_stock: false }),
  },
  "django-account": {
    means: { Accounts: "Users", "Given name": "First name", "Family name": "Last name" },
    rows: files({ kind: "user", username: "clerk", first_name: "Maeve", last_name: "Doyle" }),
  },
  "adminer-row": { means: { "Add a row": "New item", Town: "city" }, rows: files(CUSTOMER) },
  "adminer-clients": {
    means: { clients: "customers", "Spending cap": "credit_limit" },
    rows: files(CUSTOMER),
  },
  "adminer-goods": {
    means: { goods: "products", "Insert record": "New item", Cost: "price" },
    rows: files({ kind: "product", name: "Wing nut", price: 0.45 }),
  },
  "dokuwiki-article": {
    means: { "Start this article": "Create this page", "Reason for the change": "Edit summary" },
    rows: files({
      kind: "page",
      page: "visitors",
      text: "Visitors sign in at the front desk.",
      summary: "New house rule",
    }),
  },
  "dokuwiki-publish": {
    means: { Modify: "Edit this page", Publish: "Save" },
    seed: [{ kind: "page", page: "hours", text: "We open at nine." }],
    rows: files({ kind: "page", page: "hours", text: "We open at eight.", summary: "Summer hours" }),
  },
  "dokuwiki-accounts": {
    means: { "Manage accounts": "User Manager", "Repeat password": "once again", Teams: "Groups" },
    rows: files({
      kind: "user",
      login: "tomas",
      name: "Tomás Ruiz",
      email: "tomas@example.com",
      groups: "stores",
    }),
  },
  "roundup-ticket": {
    means: { "Raise a ticket": "Create New", Subject: "Title" },
    rows: files(ISSUE, "issue_number"),
  },
  "roundup-severity": {
    means: { Severity: "Priority", Owner: "Assigned To", Description: "Change Note" },
    rows: files(
      {
        kind: "issue",
        title: "Door badge reader is dead",
        priority: "urgent",
        assigned_to: "dana",
        notes: ["No light since Monday."],
      },
      "issue_number",
    ),
  },
  "roundup-profile": {
    means: { "My profile": "Your Details", Telephone: "Phone", Employer: "Organisation" },
    rows: files({
      kind: "user",
      username: "clerk",
      phone: "555 0142",
      organisation: "Eastgate Appliances",
      address: "clerk@example.com",
    }),
  },
  "roundup-state": {
    means: { "List every ticket": "Show All", Stage: "Status", Save: "Submit Changes" },
    seed: [ISSUE, { ...ISSUE, title: "Scanner lid is loose" }],
    rows: files({ kind: "issue", title: ISSUE.title, status: "testing" }),
  },
};
