//! Tells a label that was only reworded from one that now asks for something else.

use crate::words::{is_generic, likeness, listed, plain, terms};
use steadyhand_core::following::Shift;

/// Each group is one unit, or one way to be another value than the plain one.
const QUALIFIERS: &[&str] = &[
    "cent|cents|pence|pennies",
    "thousand|thousands|000s",
    "million|millions",
    "percent|percentage|pct",
    "kg|kilograms|kilos",
    "g|grams",
    "lb|lbs",
    "tonnes|tons",
    "mm|millimetres|millimeters",
    "cm|centimetres|centimeters",
    "metres|meters",
    "km|kilometres|kilometers",
    "miles",
    "inches",
    "litres|liters",
    "gallons",
    "minutes|mins",
    "hours|hrs|hourly",
    "days|daily",
    "weeks|weekly",
    "months|monthly",
    "years|yearly|annual",
    "boxes|packs|cases|pallets|dozens",
    "vat|tax|gst",
    "net|excl|excluding|without",
    "gross|incl|including",
    "discount|fee|deposit|tip|refund",
    "minimum|min",
    "maximum|max|limit",
    "approval|approved|approver",
    "due|expiry|expiration|deadline",
    "previous|old|former|original",
    "second|secondary|alternative|alternate|other",
    "manager|supervisor|spouse|parent",
    "not|non",
];
const CURRENCIES: &[&str] = &[
    "eur|euro|euros",
    "usd|dollar|dollars",
    "gbp|pound|pounds",
    "chf",
    "jpy|yen",
    "cad",
    "aud",
    "inr",
    "sek",
    "nok",
    "dkk",
    "pln",
];
const SIGNS: [(char, &str); 5] =
    [('%', " percent "), ('€', " eur "), ('$', " usd "), ('£', " gbp "), ('¥', " jpy ")];

fn groups_in(text: &str, groups: &[&'static str]) -> Vec<&'static str> {
    let words = plain(&SIGNS.iter().fold(text.to_owned(), |text, (sign, word)| text.replace(*sign, word)));
    groups.iter().copied().filter(|group| words.iter().any(|word| listed(group, word))).collect()
}

/// Words of the `step` or of the `job`'s name say nothing new.
pub(crate) fn shift(was: &str, now: &str, step: &str, job: &str) -> Shift {
    let [old, new, asked] = [was, now, step].map(|text| groups_in(text, QUALIFIERS));
    let is_requalified = new.iter().any(|own| !old.contains(own) && !asked.contains(own))
        || old.iter().any(|own| !new.contains(own));
    // A currency that is named for the first time is taken to be the one that was always meant.
    let (before, after) = (groups_in(&format!("{was} {step}"), CURRENCIES), groups_in(now, CURRENCIES));
    if is_requalified || !before.is_empty() && after.iter().any(|own| !before.contains(own)) {
        return Shift::Changed;
    }
    let known = terms(&format!("{was} {step} {job}"));
    let is_news = |term: &String| {
        term.len() > 2
            && !is_generic(term)
            && groups_in(term, CURRENCIES).is_empty()
            && known.iter().all(|old| likeness(term, old) == 0.0)
    };
    if terms(now).iter().any(is_news) { Shift::Narrowed } else { Shift::None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unit_or_a_qualifier_changes_a_label_and_other_words_only_narrow_it() {
        for (was, now, expected) in [
            ("amount", "Amount in cents", Shift::Changed),
            ("amount in cents", "Amount", Shift::Changed),
            ("amount", "VAT amount", Shift::Changed),
            ("amount (€)", "Amount (USD)", Shift::Changed),
            ("discount", "Discount %", Shift::Changed),
            ("date", "Approval date", Shift::Changed),
            ("date", "Posting date", Shift::Narrowed),
            ("amount (€)", "Amount claimed (EUR)", Shift::Narrowed),
            ("amount", "Total amount (EUR)", Shift::None),
            ("date", "Date of expense", Shift::None),
            ("weight (kg)", "Weight in kg", Shift::None),
        ] {
            assert_eq!(shift(was, now, "", "File expense"), expected, "{was} to {now}");
        }
    }
}
