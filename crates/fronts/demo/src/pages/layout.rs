//! The frame around every page.

use axum::response::Html;
use maud::{DOCTYPE, Markup, html};

use crate::session::Session;

pub(crate) type Page = Html<String>;

const PORTAL: &str = "Halvorne Partner Portal";

/// A page for anyone: one card in the middle of the window.
pub(super) fn public(title: &str, content: Markup) -> Page {
    document(
        title,
        html! {
            main.entrance {
                p.brand { img src="/logo.svg" alt="" width="28" height="28"; (PORTAL) }
                div.card { h1 { (title) } (content) }
            }
        },
    )
}

pub(super) fn private(session: &Session, title: &str, content: Markup) -> Page {
    document(
        title,
        html! {
            header {
                span.brand { img src="/logo.svg" alt="" width="28" height="28"; (PORTAL) }
                nav aria-label="Main" {
                    @for (name, path) in [("Dashboard", "/"), ("Claims", "/claims")] {
                        a href=(path) aria-current=[(name == title).then_some("page")] { (name) }
                    }
                }
                span.account { "Dana Whitlock" small { "Eastgate Appliances" } }
                a.icon href="/help" aria-label="Help" {
                    svg viewBox="0 0 24 24" aria-hidden="true" {
                        circle cx="12" cy="12" r="9" {}
                        path d="M9.5 9.6a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1.9-1.1 1.7M12 16.6v.1" {}
                    }
                }
                button.icon type="button" aria-label="More" popovertarget="more" {
                    svg viewBox="0 0 24 24" aria-hidden="true" {
                        @for y in [5, 12, 19] { circle cx="12" cy=(y) r="1" {} }
                    }
                }
                div #more popover {
                    a href="/warranty" { "Warranty" }
                    a href="/prices" { "Price list" }
                    form method="post" action="/sign-out" { (csrf(session)) button { "Sign out" } }
                }
            }
            main { h1 { (title) } (content) }
        },
    )
}

pub(super) fn csrf(session: &Session) -> Markup {
    html! { input type="hidden" name="csrf" value=(session.csrf); }
}

fn document(title: &str, body: Markup) -> Page {
    let page = html! {
        (DOCTYPE)
        html lang="en-IE" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · " (PORTAL) }
                link rel="icon" href="/logo.svg";
                link rel="stylesheet" href="/portal.css";
            }
            body { (body) }
        }
    };
    Html(page.into_string())
}
