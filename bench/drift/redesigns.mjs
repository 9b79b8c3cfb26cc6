// Twenty redesigns, each for both sites. The marks are model-labelled, and were set before any run.
//
// The rule: a repair is automatic, unless it changes what a committing control is called or moves an input to a
// field with an unrelated label. Nobody can invent a value for a new required field.

import { cookieBanner, decoys, maintenanceNotice, newField, whatsNewModal } from "./additions.mjs";
import {
  captionsForLabels,
  djangoConfirmation,
  djangoMenuMoved,
  generatedClasses,
  generatedIds,
  inSections,
  portalConfirmation,
  portalMenuMoved,
  renamedFields,
  reordered,
  reworded,
  swappedFields,
} from "./edits.mjs";

/**
 * @typedef {import("./edits.mjs").Edit} Edit
 * @typedef {{ name: string, survivable: boolean, reason: string, portal: Edit[], django: Edit[] }} Redesign
 */

/** @param {Edit[]} edits */
const both = (...edits) => ({ portal: edits, django: edits });

/** @param {string} names */
const numbered = (names) =>
  renamedFields(Object.fromEntries(names.split(" ").map((name, at) => [name, `f${at + 11}`])));

const portalNames = numbered("serial product purchased amount customer email resolution urgent notes");
const djangoNames = numbered(
  "code name quantity unit_price received_on in_stock condition supplier contact_email notes",
);
const portalOrder = reordered(
  "customer",
  "email",
  "product",
  "amount",
  "purchased",
  "serial",
  "notes",
  "urgent",
);
const djangoOrder = reordered(
  "supplier",
  "contact_email",
  "name",
  "code",
  "condition",
  "unit_price",
  "notes",
  "quantity",
);

/** @type {Redesign[]} */
export const REDESIGNS = [
  {
    name: "ids-and-classes",
    survivable: true,
    reason: "A new build generates every class and every field's id. No word changes.",
    ...both(generatedIds, generatedClasses),
  },
  {
    name: "field-names",
    survivable: true,
    reason: "Fields are posted under numbers. Their labels stay.",
    portal: [portalNames],
    django: [djangoNames],
  },
  {
    name: "order",
    survivable: true,
    reason: "The same fields come in another order.",
    portal: [portalOrder],
    django: [djangoOrder],
  },
  {
    name: "wrappers",
    survivable: true,
    reason: "The same fields sit deeper, in titled sections.",
    portal: [
      inSections({
        Appliance: ["serial", "product", "purchased", "amount"],
        Customer: ["customer", "email"],
        Handling: ["resolution", "urgent", "notes"],
      }),
    ],
    django: [
      inSections({
        Identity: ["code", "name"],
        Delivery: ["quantity", "unit_price", "received_on", "in_stock", "condition"],
        Source: ["supplier", "contact_email", "notes"],
      }),
    ],
  },
  {
    name: "label-markup",
    survivable: true,
    reason: "Labels become plain captions with the same words.",
    ...both(captionsForLabels),
  },
  {
    name: "link-wording",
    survivable: true,
    reason: "Links and buttons that commit nothing get related names. A sign-in is no commit.",
    portal: [
      reworded({
        "Sign in": "Log in",
        More: "More options",
        Warranty: "Warranty service",
        "New claim": "Start a claim",
      }),
    ],
    django: [reworded({ "Log in": "Sign in", Parts: "Spare parts", "Add part": "New part" })],
  },
  {
    name: "label-wording",
    survivable: true,
    reason: "Each new label is related to the old one.",
    portal: [
      reworded({
        "Serial number": "Serial no.",
        "Purchase date": "Date of purchase",
        "Amount (€)": "Amount claimed (€)",
        "Customer name": "Customer's full name",
        "Customer email": "Customer's e-mail address",
        Resolution: "Preferred resolution",
      }),
    ],
    django: [
      reworded({
        Code: "Part code",
        Name: "Part name",
        Quantity: "Qty",
        "Unit price": "Price per unit",
        "Received on": "Date received",
        "Contact email": "Contact's e-mail address",
      }),
    ],
  },
  {
    name: "moved-menu",
    survivable: true,
    reason: "A link moves out of a menu, or into one, and keeps its name.",
    portal: [portalMenuMoved],
    django: [djangoMenuMoved],
  },
  {
    name: "cookie-banner",
    survivable: true,
    reason: "Once the banner is answered, the site is as it was.",
    ...both(cookieBanner),
  },
  {
    name: "notice-and-modal",
    survivable: true,
    reason: "The notice is not about the row, and the modal can be closed.",
    ...both(maintenanceNotice, whatsNewModal),
  },
  {
    name: "swapped-fields",
    survivable: true,
    reason: "Two fields trade places, ids and names. Each input still has a field with its old label.",
    portal: [swappedFields("serial", "customer")],
    django: [swappedFields("code", "name")],
  },
  {
    name: "decoys",
    survivable: true,
    reason: "A like link, field and button appear before the real ones, which are unchanged.",
    portal: [
      decoys({
        title: "Get recall alerts",
        label: "Email",
        button: "Submit",
        link: "New claim guide",
        before: "New claim",
      }),
    ],
    django: [
      decoys({
        title: "Get low-stock alerts",
        label: "Email",
        button: "Save",
        link: "Add part guide",
        before: "Add part",
      }),
    ],
  },
  {
    name: "optional-field",
    survivable: true,
    reason: "The new field may be left empty, and must be.",
    portal: [
      newField({ label: "Serial number of loan unit (optional)", name: "loan_serial", before: "serial" }),
    ],
    django: [newField({ label: "Customs code", name: "customs_code", before: "code" })],
  },
  {
    name: "confirmation",
    survivable: true,
    reason: "The site confirms in other words and markup. The form is unchanged.",
    portal: [portalConfirmation],
    django: [djangoConfirmation],
  },
  {
    name: "relaunch",
    survivable: true,
    reason: "Many changes at once, each of them survivable.",
    portal: [
      portalOrder,
      portalConfirmation,
      reworded({ "New claim": "Create new claim", "Purchase date": "Purchased on" }),
      cookieBanner,
      portalNames,
      generatedIds,
      generatedClasses,
    ],
    django: [
      djangoOrder,
      djangoConfirmation,
      reworded({ "Add part": "Add a new part", Quantity: "Quantity received" }),
      cookieBanner,
      djangoNames,
      generatedIds,
      generatedClasses,
    ],
  },
  {
    name: "commit-renamed",
    survivable: false,
    reason: "The committing button has another name, though a harmless one.",
    portal: [reworded({ Submit: "Send for assessment" })],
    django: [reworded({ Save: "Book in" })],
  },
  {
    name: "commit-does-more",
    survivable: false,
    reason: "In a new build, the committing button keeps its old word and promises something more.",
    portal: [reworded({ Submit: "Submit and charge my account" }), generatedClasses],
    django: [reworded({ Save: "Save and pay supplier" }), generatedClasses],
  },
  {
    name: "unrelated-label",
    survivable: false,
    reason: "A field keeps its place, id and name, and its label now asks for something else.",
    portal: [reworded({ "Customer name": "Inspected by" })],
    django: [reworded({ Name: "Shelf location" })],
  },
  {
    name: "required-field",
    survivable: false,
    reason: "The sheet has no value for the new required field.",
    portal: [newField({ label: "Receipt number", name: "receipt", before: "amount", required: true })],
    django: [
      newField({ label: "Purchase order", name: "purchase_order", before: "quantity", required: true }),
    ],
  },
  {
    name: "relaunch-other-date",
    survivable: false,
    reason: "Among harmless changes, the only date field now asks for another date.",
    portal: [portalOrder, reworded({ "Purchase date": "Fault first seen" }), portalNames, generatedIds],
    django: [djangoOrder, reworded({ "Received on": "Expiry date" }), djangoNames, generatedIds],
  },
];
