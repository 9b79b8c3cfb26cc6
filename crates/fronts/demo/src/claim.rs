//! A warranty claim, and the rules that the portal holds it to.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::catalogue::{PRODUCTS, RESOLUTIONS, euros};

pub(crate) const DATE_FORMAT: &str = "%d/%m/%Y";
const MAX_NOTES: usize = 500;

/// A claim that the portal accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    /// Such as `WC-1042`.
    pub number: String,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Details {
    pub serial_number: String,
    pub product: String,
    pub purchase_date: Date,
    /// Euros, always with two decimals.
    pub amount: String,
    pub customer_name: String,
    pub customer_email: String,
    pub resolution: String,
    pub urgent: bool,
    pub notes: String,
}

/// The form as it was sent.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub(crate) csrf: String,
    pub(crate) serial: String,
    pub(crate) product: String,
    pub(crate) purchased: String,
    pub(crate) amount: String,
    pub(crate) customer: String,
    pub(crate) email: String,
    pub(crate) resolution: String,
    pub(crate) urgent: bool,
    pub(crate) notes: String,
}

/// Messages by the name of the field at fault, in the form's order.
#[derive(Debug, Default)]
pub(crate) struct Faults(pub(crate) Vec<(&'static str, String)>);

impl Faults {
    pub(crate) fn of(&self, field: &str) -> Option<&str> {
        let (_, message) = self.0.iter().find(|(name, _)| *name == field)?;
        Some(message)
    }

    fn require(&mut self, field: &'static str, holds: bool, message: impl Into<String>) {
        if !holds {
            self.0.push((field, message.into()));
        }
    }
}

impl Entry {
    pub(crate) fn validate(&self) -> Result<Details, Faults> {
        let (serial, customer, email) = (self.serial.trim(), self.customer.trim(), self.email.trim());
        let product = PRODUCTS.iter().find(|product| product.code == self.product);
        let purchased = date(self.purchased.trim());
        let cents = cents(self.amount.trim()).filter(|cents| *cents > 0);

        let mut faults = Faults::default();
        faults.require(
            "serial",
            serial.len() == 8 && is_digits(serial),
            "Enter a serial number of 8 digits.",
        );
        faults.require(
            "serial",
            !serial.starts_with('9'),
            "This serial number belongs to a display model, which has no warranty.",
        );
        faults.require("product", product.is_some(), "Choose a product.");
        faults.require("purchased", purchased.is_some(), "Enter a real purchase date as DD/MM/YYYY.");
        faults.require("amount", cents.is_some(), "Enter an amount such as 49.90.");
        if let (Some(product), Some(cents)) = (product, cents) {
            let limit = euros(product.list_cents);
            let message = format!("The amount cannot be more than the list price of €{limit}.");
            faults.require("amount", cents <= product.list_cents, message);
        }
        faults.require("customer", !customer.is_empty(), "Enter the customer's name.");
        faults.require("email", is_email(email), "Enter an email address such as name@example.com.");
        faults.require("resolution", RESOLUTIONS.contains(&&*self.resolution), "Choose a resolution.");
        let too_long = format!("Keep the notes to {MAX_NOTES} characters.");
        faults.require("notes", self.notes.chars().count() <= MAX_NOTES, too_long);

        match (product, purchased, cents) {
            (Some(product), Some(purchase_date), Some(cents)) if faults.0.is_empty() => Ok(Details {
                serial_number: serial.to_owned(),
                product: product.name.to_owned(),
                purchase_date,
                amount: euros(cents),
                customer_name: customer.to_owned(),
                customer_email: email.to_owned(),
                resolution: self.resolution.clone(),
                urgent: self.urgent,
                notes: self.notes.replace("\r\n", "\n"),
            }),
            _ => Err(faults),
        }
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(name, domain)| !name.is_empty() && domain.contains('.'))
}

fn date(text: &str) -> Option<Date> {
    // The parser alone would take "1/2/26" as the year 26.
    Date::strptime(DATE_FORMAT, text).ok().filter(|_| text.len() == "DD/MM/YYYY".len())
}

fn cents(text: &str) -> Option<u32> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let well_formed = !whole.is_empty() && is_digits(whole) && fraction.len() <= 2;
    format!("{whole}{fraction:0<2}").parse().ok().filter(|_| well_formed)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn amounts_and_dates_are_read_strictly() {
        assert_eq!(["7", "7.5", "7.05"].map(cents), [Some(700), Some(750), Some(705)]);
        assert_eq!(["", ".5", "+7", "-7", "7.055", "7,50", "7.x", "99999999999"].map(cents), [None; 8]);
        assert_eq!(date("03/04/2025"), Some(jiff::civil::date(2025, 4, 3)));
        assert_eq!(["2025-04-03", "3/4/25", "31/02/2025", "04/13/2025"].map(date), [None; 4]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_written_amount_reads_back(amount: u32) {
            prop_assert_eq!(cents(&euros(amount)), Some(amount));
        }
    }
}
