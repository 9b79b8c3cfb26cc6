//! Pages that show no claims.

use maud::html;

use super::layout::{Page, private, public};
use crate::catalogue::{PRODUCTS, euros};
use crate::session::Session;

pub(crate) fn sign_in(next: &str, error: Option<&str>) -> Page {
    public(
        "Sign in",
        html! {
            @if let Some(error) = error { p.alert role="alert" { (error) } }
            form method="post" action="/sign-in" {
                input type="hidden" name="next" value=(next);
                div.field {
                    label for="username" { "Username" }
                    input #username name="username" autocomplete="username" required autofocus;
                }
                div.field {
                    label for="password" { "Password" }
                    input #password name="password" type="password" autocomplete="current-password" required;
                }
                button.button.primary { "Sign in" }
            }
        },
    )
}

pub(crate) fn problem(title: &str, advice: &str) -> Page {
    public(title, html! { p { (advice) } a href="/" { "Go to the dashboard" } })
}

pub(crate) fn warranty(session: &Session) -> Page {
    private(
        session,
        "Warranty",
        html! {
            div.tiles {
                section.card {
                    h2 { "A customer has a faulty appliance" }
                    p.muted { "Have the receipt at hand, and the number from the plate under the base." }
                    a.button.primary href="/warranty/new" { "New claim" }
                }
                section.card {
                    h2 { "Already told us?" }
                    p.muted { "We assess most cases within three working days." }
                    a.button href="/claims" { "Track progress" }
                }
            }
        },
    )
}

pub(crate) fn prices(session: &Session) -> Page {
    private(
        session,
        "Price list",
        html! {
            div.card.flush {
                table {
                    thead { tr { th { "Code" } th { "Product" } th.figure { "List price" } } }
                    tbody {
                        @for product in &PRODUCTS {
                            tr { td { (product.code) } td { (product.name) } td.figure { "€" (euros(product.list_cents)) } }
                        }
                    }
                }
            }
        },
    )
}

pub(crate) fn help(session: &Session) -> Page {
    private(
        session,
        "Help",
        html! {
            section.card {
                h2 { "What the warranty covers" }
                ul {
                    li { "Every appliance sold new by a partner, up to its list price." }
                    li { "Display models are not covered. Their serial numbers begin with 9." }
                    li { "Each submission opens a separate claim, so search the list before you send one again." }
                }
            }
        },
    )
}
