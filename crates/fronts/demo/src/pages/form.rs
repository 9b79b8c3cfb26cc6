//! The claim form, empty or sent back with its faults.

use maud::{Markup, html};

use super::layout::{Page, csrf, private};
use crate::catalogue::{PRODUCTS, RESOLUTIONS};
use crate::claim::{Entry, Faults};
use crate::session::Session;

pub(crate) fn claim_form(session: &Session, entry: &Entry, faults: &Faults) -> Page {
    let field = |name| Field { name, fault: faults.of(name) };
    let (product, resolution, notes) = (field("product"), field("resolution"), field("notes"));
    private(
        session,
        "New claim",
        html! {
            form.card.columns method="post" action="/warranty/new" {
                (csrf(session))
                @if !faults.0.is_empty() {
                    div.alert.wide role="alert" {
                        strong { "The claim was not accepted." }
                        @for (_, message) in &faults.0 { " " (message) }
                    }
                }
                (field("serial").input("Serial number", "text", &entry.serial, Some("8 digits")))
                (product.labelled("Product", html! {
                    select #product name="product" required aria-invalid=[product.invalid()]
                        aria-describedby=[product.message_id()] {
                        option value="" { "Choose…" }
                        @for it in &PRODUCTS { option value=(it.code) selected[it.code == entry.product] { (it.name) } }
                    }
                }))
                (field("purchased").input("Purchase date", "text", &entry.purchased, Some("DD/MM/YYYY")))
                (field("amount").input("Amount (€)", "text", &entry.amount, Some("0.00")))
                (field("customer").input("Customer name", "text", &entry.customer, None))
                (field("email").input("Customer email", "email", &entry.email, None))
                fieldset.field aria-describedby=[resolution.message_id()] {
                    legend { "Resolution" }
                    @for choice in RESOLUTIONS {
                        label.choice {
                            input type="radio" name="resolution" value=(choice) required checked[choice == entry.resolution];
                            (choice)
                        }
                    }
                    (resolution.message())
                }
                div.field.level {
                    label.choice { input type="checkbox" name="urgent" value="true" checked[entry.urgent]; "Urgent" }
                }
                div.wide {
                    (notes.labelled("Notes (optional)", html! {
                        textarea #notes name="notes" rows="3" aria-invalid=[notes.invalid()]
                            aria-describedby=[notes.message_id()] { (entry.notes) }
                    }))
                }
                div.actions.wide {
                    button.button.primary { "Submit" }
                    a.button href="/warranty" { "Cancel" }
                }
            }
        },
    )
}

struct Field<'a> {
    name: &'static str,
    fault: Option<&'a str>,
}

impl Field<'_> {
    fn input(&self, label: &str, kind: &str, value: &str, placeholder: Option<&str>) -> Markup {
        self.labelled(label, html! {
            input id=(self.name) name=(self.name) type=(kind) value=(value) placeholder=[placeholder] required
                autocomplete="off" aria-invalid=[self.invalid()] aria-describedby=[self.message_id()];
        })
    }

    fn labelled(&self, label: &str, control: Markup) -> Markup {
        html! { div.field { label for=(self.name) { (label) } (control) (self.message()) } }
    }

    fn message(&self) -> Markup {
        html! { @if let Some(fault) = self.fault { p.error id=[self.message_id()] { (fault) } } }
    }

    fn message_id(&self) -> Option<String> {
        self.fault.map(|_| format!("{}-error", self.name))
    }

    fn invalid(&self) -> Option<bool> {
        self.fault.map(|_| true)
    }
}
