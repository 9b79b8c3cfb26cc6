//! Pages that show filed claims.

use maud::{Markup, html};

use super::layout::{Page, private};
use crate::Claim;
use crate::claim::DATE_FORMAT;
use crate::session::Session;

const RECENT: usize = 5;
const LISTED: usize = 50;

pub(crate) fn dashboard(session: &Session, claims: &[Claim]) -> Page {
    let urgent = claims.iter().filter(|claim| claim.details.urgent).count();
    let refunds = claims.iter().filter(|claim| claim.details.resolution == "Refund").count();
    let recent: Vec<_> = claims.iter().rev().take(RECENT).collect();
    private(
        session,
        "Dashboard",
        html! {
            dl.tiles {
                @for (name, count) in [("Open cases", claims.len()), ("Marked urgent", urgent), ("Refunds requested", refunds)] {
                    div.card { dt { (name) } dd.count { (count) } }
                }
            }
            h2 { "Recent activity" }
            (table(&recent, "Nothing has been filed yet."))
        },
    )
}

/// `found` comes newest first.
pub(crate) fn claims(session: &Session, search: &str, found: &[&Claim]) -> Page {
    let shown = &found[..found.len().min(LISTED)];
    private(
        session,
        "Claims",
        html! {
            div.actions.toolbar {
                form.actions role="search" action="/claims" {
                    input type="search" name="q" value=(search) aria-label="Search claims"
                        placeholder="Serial number, claim number or customer";
                    button.button.primary { "Search" }
                }
                a.button href="/claims/export" download="claims.json" { "Export" }
            }
            (table(shown, "No claims found."))
            @if !found.is_empty() { p.muted { "Showing " (shown.len()) " of " (found.len()) } }
        },
    )
}

pub(crate) fn confirmation(session: &Session, Claim { number, details }: &Claim) -> Page {
    private(
        session,
        "Claim submitted",
        html! {
            div.card.narrow {
                p.success role="status" { "Thank you. We have received your claim." }
                dl.facts {
                    dt { "Claim number" } dd { strong { (number) } }
                    dt { "Serial number" } dd { (details.serial_number) }
                    dt { "Product" } dd { (details.product) }
                    dt { "Purchase date" } dd { (details.purchase_date.strftime(DATE_FORMAT)) }
                    dt { "Amount" } dd { "€" (details.amount) }
                    dt { "Customer" } dd { (details.customer_name) }
                    dt { "Resolution" } dd { (details.resolution) }
                }
                a.button href="/" { "Back to the dashboard" }
            }
        },
    )
}

fn table(claims: &[&Claim], when_empty: &str) -> Markup {
    html! {
        div.card.flush {
            @if claims.is_empty() {
                p.empty { (when_empty) }
            } @else {
                table {
                    thead {
                        tr {
                            th { "Claim number" } th { "Serial number" } th { "Product" } th { "Purchase date" }
                            th { "Customer" } th.figure { "Amount" } th { "Status" }
                        }
                    }
                    tbody {
                        @for Claim { number, details } in claims {
                            tr {
                                td { strong { (number) } }
                                td { (details.serial_number) }
                                td { (details.product) }
                                td { (details.purchase_date.strftime(DATE_FORMAT)) }
                                td { (details.customer_name) }
                                td.figure { "€" (details.amount) }
                                td { span.badge { "Received" } }
                            }
                        }
                    }
                }
            }
        }
    }
}
