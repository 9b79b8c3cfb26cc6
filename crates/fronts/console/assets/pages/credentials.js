import { all, hasRole, post, send } from "../lib/api.js";
import { reload } from "../lib/router.js";
import { across, fieldsOf, withoutBlanks } from "../parts/fields.js";
import { dialog, form, removeButton } from "../parts/forms.js";
import { table } from "../parts/table.js";
import { button, card, empty, header, more, tag, toast } from "../parts/ui.js";

/** A whole address, as people paste it, stands for its host. @param {string} typed */
const hostOf = (typed) =>
  typed
    .trim()
    .replace(/^\w+:\/\//, "")
    .split(/[/?#]/)[0];

/** @param {(added: StoredSignIn) => void} then @param {string} [site] */
export function addCredential(then, site, mayUseVault = false) {
  const given = { site };
  const field = fieldsOf(given);
  dialog(
    "Store a sign-in",
    [
      field.text("site", "Website", {
        placeholder: "portal.example.com",
        hint: "The password is typed only there.",
      }),
      across(field.text("username", "Username", { required: true }), field.secret("password", "Password")),
      more(
        "More",
        field.text("name", "Name", {
          hint: "What tools call it. By default, the website. It replaces any of the same name.",
        }),
        field.secret("totp", "Authenticator key", { hint: "For a site that asks for one-time codes." }),
        field.text("app", "App, in place of a website"),
        mayUseVault && field.text("password_from", "A vault's address, in place of a password"),
      ),
    ],
    {
      submit: "Store",
      work: async () =>
        then(
          await post(
            "/credentials",
            withoutBlanks({ ...given, site: given.site && hostOf(given.site).replace(/:\d+$/, "") }),
          ),
        ),
    },
  );
}

/** @type {import("../parts/table.js").Columns<StoredSignIn>} */
const COLUMNS = {
  Name: ({ name }) => name,
  "Used at": ({ site, app }) => site ?? app,
  Username: ({ username, has_code }) => [username, " ", has_code && tag("With codes")],
  Actions: ({ name }) =>
    removeButton("Remove", name, "Tools that use it can no longer sign in.", () =>
      send("DELETE", `/credentials/${encodeURIComponent(name)}`).then(reload),
    ),
};

/** @param {Visit} visit */
export async function credentialsPage({ me }) {
  const stored = await all("/credentials");
  const saved = { site: "" };
  const forget = () =>
    send("DELETE", `/saved-sign-ins/${encodeURIComponent(hostOf(saved.site))}`).then(() =>
      toast("Forgotten."),
    );
  return [
    header("Credentials", {
      about: "Your own sign-ins. They are stored encrypted, and never shown again.",
      actions: button(
        "Store a sign-in",
        () => addCredential(reload, undefined, hasRole(me, "administrator")),
        { look: "primary", icon: "plus" },
      ),
    }),
    card(
      "",
      stored.length
        ? table("Credentials", COLUMNS, stored)
        : empty("key", "No sign-ins stored", "Store one, and tick it in each tool that signs in with it."),
    ),
    card(
      "",
      more(
        "Forget a sign-in that you made by hand",
        form(
          fieldsOf(saved).text("site", "Website", {
            required: true,
            hint: "The next run there asks you to sign in again.",
          }),
          { submit: "Forget", look: "", work: forget },
        ),
      ),
    ),
  ];
}
