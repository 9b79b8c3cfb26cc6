//! Whether a field that was filled now shows the value, allowing for its own tidying.

use super::date_format::DateFormat;
use super::parse::boolean;
use super::text::{squeeze, trim};
use super::{FieldHints, Notation, Number, Value, ValueFault, date, number, spell};
use jiff::civil::Date;

const MASK_MARKS: &str = " ()-./:_";

pub fn shows(value: &Value, shown: &str, hints: &FieldHints) -> bool {
    let typed = spell(value, hints).unwrap_or_else(|_| value.to_string());
    let shown = trim(shown);
    if plain(&typed) == plain(shown) {
        return true;
    }
    match value {
        Value::Empty => unmasked(shown).is_empty(),
        Value::Text(_) => shows_text(&typed, shown, hints),
        Value::Number(number) => shows_number(number, shown, hints),
        Value::Date(date) => shows_date(*date, shown, hints),
        Value::Boolean(yes) => boolean(shown) == Some(*yes),
        Value::File(path) => {
            path.file_name().and_then(|name| name.to_str()) == shown.rsplit(['/', '\\']).next()
        }
        Value::AnyOf(spellings) => spellings.iter().any(|spelling| shows_text(spelling, shown, hints)),
        Value::Many(choices) => listed(&choices.join(",")) == listed(shown),
    }
}

/// Upper case, since that is where ß and SS meet.
fn plain(text: &str) -> String {
    squeeze(text).to_uppercase()
}

fn unmasked(text: &str) -> String {
    plain(text).replace(|c| MASK_MARKS.contains(c), "")
}

fn listed(text: &str) -> Vec<String> {
    let mut items: Vec<String> =
        text.split([',', ';', '\n']).map(plain).filter(|item| !item.is_empty()).collect();
    items.sort();
    items
}

fn shows_date(wanted: Date, shown: &str, hints: &FieldHints) -> bool {
    let stated = DateFormat::of(hints).and_then(|format| format.order());
    match date::parse(shown, stated.or(Notation::of_language(&hints.language).date_order)) {
        Ok(moment) => moment.date() == wanted,
        // A field with no known order was given an ISO date, which it cannot have misread.
        Err(ValueFault::AmbiguousDate { day_first, month_first, .. }) => {
            [day_first, month_first].contains(&wanted)
        }
        Err(_) => false,
    }
}

fn shows_number(wanted: &Number, shown: &str, hints: &FieldHints) -> bool {
    let is_unit = |word: &str| word.chars().all(char::is_alphabetic);
    let figure = shown.rsplit_once(' ').filter(|(_, last)| is_unit(last)).map_or(shown, |(figure, _)| figure);
    match number::parse(figure, Some(hints.decimal_comma())) {
        Ok(number) => number.plain() == wanted.plain(),
        Err(_) => date::is_digits(&wanted.digits) && unmasked(shown) == wanted.digits,
    }
}

fn shows_text(typed: &str, shown: &str, hints: &FieldHints) -> bool {
    if plain(typed) == plain(shown) || plain(&typed.replace(['\r', '\n'], "")) == plain(shown) {
        return true;
    }
    let comma = Some(hints.decimal_comma());
    if let (Ok(wanted), Ok(number)) = (number::parse(typed, comma), number::parse(shown, comma)) {
        // In text, leading zeros are part of the value, and "12E3" is a code.
        let zeros = |number: &Number| number.digits.bytes().take_while(|digit| *digit == b'0').count();
        let lost_mark = typed.contains(['+', 'e', 'E']) && unmasked(typed) != unmasked(shown);
        return wanted.plain() == number.plain() && zeros(&wanted) == zeros(&number) && !lost_mark;
    }
    let order = DateFormat::of(hints).and_then(|format| format.order()).unwrap_or(super::DateOrder::Dmy);
    if let (Ok(wanted), Ok(moment)) = (date::parse(typed, Some(order)), date::parse(shown, Some(order))) {
        return wanted == moment;
    }
    shows_through_mask(&plain(typed), &plain(shown))
}

/// A mask may add its punctuation anywhere, and drop the separators inside a code or a phone number.
fn shows_through_mask(typed: &str, shown: &str) -> bool {
    let (wanted, got) = (unmasked(typed), unmasked(shown));
    let dialling_code = got.strip_prefix('+').and_then(|rest| rest.strip_suffix(&wanted));
    let adds_country =
        dialling_code.is_some_and(|code| code.len() <= 3) && wanted.len() >= 7 && date::is_digits(&wanted);
    if wanted.is_empty() || (wanted != got && !adds_country) {
        return false;
    }
    let mut rest = shown.chars();
    let only_added = typed.chars().all(|c| rest.any(|other| other == c));
    let droppable = if wanted.contains(char::is_alphabetic) { " -" } else { MASK_MARKS };
    let is_code = wanted.contains(|c: char| c.is_ascii_digit())
        && typed.chars().all(|c| !MASK_MARKS.contains(c) || droppable.contains(c))
        && !typed.starts_with('-')
        && typed.ends_with(char::is_alphanumeric);
    only_added || is_code
}
