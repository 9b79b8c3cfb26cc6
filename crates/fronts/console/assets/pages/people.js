import { post, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { label } from "../lib/words.js";
import { fieldsOf } from "../parts/fields.js";
import { dialog, showOnce } from "../parts/forms.js";
import { paged, table } from "../parts/table.js";
import { button, card, empty, header, tag, twoLines } from "../parts/ui.js";

const ROLES = {
  user: "User: runs shared tools",
  reviewer: "Reviewer: also answers for others",
  maker: "Maker: also makes tools",
  administrator: "Administrator: does everything",
};

/** @param {Person} person */
async function giveLink({ id, name }) {
  showOnce(
    "Sign-in link",
    `Send it to ${name}. It works once, within a day.`,
    await post(`/people/${id}/sign-in-link`),
  );
}

export async function peoplePage() {
  function add() {
    const given = { role: "user" };
    const field = fieldsOf(given);
    dialog(
      "Add a person",
      [
        field.text("email", "Email", { required: true, type: "email" }),
        field.text("name", "Name"),
        field.choice("role", "Role", ROLES),
      ],
      { submit: "Add", work: () => post("/people", given).then(giveLink).finally(listing.refresh) },
    );
  }

  /** @param {Person} person */
  function edit({ id, name, email, role, disabled }) {
    const given = { name, role, disabled };
    const field = fieldsOf(given);
    dialog(
      email,
      [
        field.text("name", "Name", { required: true }),
        field.choice("role", "Role", ROLES),
        field.secret("password", "New password (optional)"),
        field.check("disabled", "Disabled", "Their sign-ins, tokens and runs end at once."),
      ],
      { submit: "Save", work: () => send("PATCH", `/people/${id}`, given).then(listing.refresh) },
    );
  }

  /** @type {import("../parts/table.js").Columns<Person>} */
  const columns = {
    Person: ({ name, email }) => twoLines(name, name !== email && email),
    Role: ({ role }) => label(role),
    State: ({ disabled }) => (disabled ? tag("Disabled") : tag("Active", "good")),
    Actions: (person) =>
      h(
        "div",
        "row",
        !person.disabled &&
          button("Sign-in link", () => giveLink(person), {
            look: "quiet",
            name: `Sign-in link for ${person.name}`,
          }),
        button("Edit", () => edit(person), { look: "quiet", name: `Edit ${person.name}` }),
      ),
  };
  const listing = paged("/people", {}, (/** @type {Person[]} */ items) =>
    items.length
      ? table("People", columns, items)
      : empty(
          "people",
          "It is only you so far",
          "Add colleagues to share tools with them, or to have them review.",
        ),
  );
  await listing.refresh();
  return [
    header("People", {
      about: "Who may sign in, and what each may do.",
      actions: button("Add a person", add, { look: "primary", icon: "plus" }),
    }),
    card("", listing),
  ];
}
