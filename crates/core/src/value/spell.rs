//! A value as one field wants it typed.

use super::date_format::DateFormat;
use super::text::quoted;
use super::{Notation, Number, Value, ValueFault, date, number};
use crate::{Code, Problem, Result};
use jiff::civil::{Date, DateTime};

/// What a field says about the text it takes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FieldHints {
    /// The input's type, such as `date` or `number`.
    pub kind: String,
    pub label: String,
    /// Its placeholder and help text.
    pub help: String,
    /// What it shows before anything is typed.
    pub current: String,
    /// The page's language tag.
    pub language: String,
}

impl FieldHints {
    fn is_native_date(&self) -> bool {
        matches!(self.kind.as_str(), "date" | "month" | "week" | "datetime-local")
    }

    pub(super) fn is_native_number(&self) -> bool {
        matches!(self.kind.as_str(), "number" | "range")
    }

    /// An example outranks the page's language.
    pub(super) fn decimal_comma(&self) -> bool {
        let example = [&self.help, &self.label, &self.current].into_iter().find_map(|hint| {
            let words = hint.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
            // "1.2" in a label is more often a section's number than an example.
            let figures = words.map(|word| word.trim_matches(['.', ',']));
            figures.filter(|figure| figure.len() > 3 || figure == hint).find_map(number::comma_shown_by)
        });
        !self.is_native_number()
            && example.or(Notation::of_language(&self.language).decimal_comma) == Some(true)
    }
}

/// Whether the field says how it wants a date. If not, `spell` gives an ISO date.
pub fn date_format_is_known(hints: &FieldHints) -> bool {
    hints.is_native_date() || DateFormat::of(hints).is_some()
}

/// Text stays as it is, unless the field takes only dates or numbers.
pub fn spell(value: &Value, hints: &FieldHints) -> Result<String> {
    match value {
        Value::Date(date) => spell_date(DateTime::from(*date), hints),
        Value::Number(number) => Ok(spell_number(number, hints)),
        Value::Text(text) => spell_text(text, hints),
        Value::AnyOf(spellings) if hints.is_native_number() => Ok(spellings
            .iter()
            .find(|spelling| date::is_digits(spelling))
            .cloned()
            .unwrap_or_else(|| value.to_string())),
        _ => Ok(value.to_string()),
    }
}

fn spell_text(text: &str, hints: &FieldHints) -> Result<String> {
    let refuse = |fault: ValueFault| refusal(hints, &fault.to_string());
    if hints.is_native_number() && !text.is_empty() {
        return number::parse(text, Some(false).filter(|_| !text.contains(',')))
            .map(|number| number.digits)
            .map_err(refuse);
    }
    let iso_for_a_pattern =
        text.len() == 10 && text.parse::<Date>().is_ok() && DateFormat::stated_by(hints).is_some();
    if !hints.is_native_date() && !iso_for_a_pattern {
        return Ok(text.to_owned());
    }
    match date::parse(text, None) {
        Ok(moment) => spell_date(moment, hints),
        // "2026-04" is no day, and yet just what a month field takes.
        Err(ValueFault::Invalid { .. })
            if text.is_empty() || matches!(hints.kind.as_str(), "month" | "week") =>
        {
            Ok(text.to_owned())
        }
        Err(fault) => Err(refuse(fault)),
    }
}

fn spell_date(moment: DateTime, hints: &FieldHints) -> Result<String> {
    let native = match hints.kind.as_str() {
        "month" => "%Y-%m",
        "week" => "%G-W%V",
        "datetime-local" if moment.second() == 0 => "%Y-%m-%dT%H:%M",
        "datetime-local" => "%Y-%m-%dT%H:%M:%S",
        _ => "%Y-%m-%d",
    };
    match DateFormat::of(hints).filter(|_| !hints.is_native_date()) {
        None => Ok(moment.strftime(native).to_string()),
        Some(format) => format.write(moment.date()).ok_or_else(|| {
            refusal(hints, "It takes a year of two digits, which would put this date in another century. File this row by hand.")
        }),
    }
}

fn spell_number(number: &Number, hints: &FieldHints) -> String {
    let label = hints.label.to_lowercase();
    let says_percent = ["%", "percent", "per cent", "prozent"].iter().any(|word| label.contains(word));
    let sign = if number.percent && !says_percent && !hints.is_native_number() { "%" } else { "" };
    number.digits.replace('.', if hints.decimal_comma() { "," } else { "." }) + sign
}

fn refusal(hints: &FieldHints, why: &str) -> Problem {
    Problem::new(
        Code::ValueNotAccepted,
        format!("The field {} cannot take this value. {why}", quoted(&hints.label)),
    )
}

/// The spellings of a date's day, month and year, best first, for a field or list that takes one of them.
pub fn date_parts(date: jiff::civil::Date) -> [Vec<String>; 3] {
    let spellings =
        |formats: &[&str]| formats.iter().map(|format| date.strftime(format).to_string()).collect();
    [spellings(&["%d", "%-d"]), spellings(&["%m", "%-m", "%B", "%b"]), spellings(&["%Y"])]
}
