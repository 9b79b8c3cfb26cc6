import { API, get, post, search } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { match, rename } from "../lib/router.js";
import { fieldsOf } from "../parts/fields.js";
import { form } from "../parts/forms.js";
import { brand } from "../parts/shell.js";
import { linkButton } from "../parts/ui.js";

/** The page that she asked for, kept for a sign-in link that opens in another tab. */
const WANTED = "steadyhand-wanted";

/** It is shown at the address that she asked for, so that she lands there. @param {(me: Person) => void} enter */
export async function signInPage(enter) {
  const link = match("/sign-in") && location.hash.slice(1);
  // `serve --open` asks for this. Elsewhere a click keeps mail scanners and other sites from using a link.
  const isAtOnce = link && location.search === "?open" && location.hostname === "127.0.0.1";
  if (match("/sign-in")) rename("/sign-in");
  else localStorage.setItem(WANTED, location.pathname + location.search);
  const wanted = localStorage.getItem(WANTED)?.replace(/^\/+/, "/") ?? "/";
  // Pasting a link into this page's own tab changes only the fragment.
  addEventListener("hashchange", () => location.reload(), { once: true });

  const typed = {};
  const field = fieldsOf(typed);
  async function work() {
    const me = await post("/sign-in", link ? { link } : typed);
    localStorage.removeItem(WANTED);
    rename(wanted);
    enter(me);
  }
  const body = link
    ? h("p", "muted", "This link signs you in once. Use it only if it was made for you.")
    : [
        field.text("email", "Email", { required: true, autocomplete: "username", inputmode: "email" }),
        field.secret("password", "Password", { required: true, autocomplete: "current-password" }),
      ];
  const { single_sign_on } = await get("/sign-in");
  const signIn = form(body, { submit: "Sign in", work });
  if (isAtOnce) setTimeout(() => signIn.requestSubmit());
  return h(
    "div",
    "door",
    h("div", "brand", brand()),
    h(
      "div",
      "card",
      h("h1", "", link ? "Welcome" : "Sign in"),
      signIn,
      single_sign_on &&
        linkButton("Use your organisation's sign-in", `${API}/sign-in/openid${search({ next: wanted })}`),
    ),
    h(
      "p",
      "muted",
      link
        ? h("a", { href: "/sign-in" }, "Sign in with a password instead")
        : "No password? Ask an administrator for a sign-in link.",
    ),
  );
}
