//! Choosing among a list's labels. Invariant: a label that merely contains the value is never chosen.

use super::parse::boolean;
use super::text::{fold, quoted, squeeze};
use super::{DateOrder, Notation, Value, date, number};
use crate::tool::InputType;
use crate::{Code, Problem, Result};

const CHOICES_LISTED: usize = 12;

/// Whether a spelling of the value fits a label.
type Test<'a> = &'a dyn Fn(&str, &str) -> bool;

/// The index of the one label that means the value. For `Many`, pick each choice in turn.
pub fn pick_option(value: &Value, labels: &[String]) -> Result<usize> {
    let spellings = match value {
        Value::AnyOf(spellings) => spellings.clone(),
        other => vec![other.to_string()],
    };
    let notation = labels.iter().fold(Notation::default(), |notation, label| {
        notation
            .or(Notation::shown_by(label, InputType::Date))
            .or(Notation::shown_by(label, InputType::Number))
    });
    let tests: [Test; 7] = [
        &|wanted, label| wanted == label,
        &|wanted, label| squeeze(wanted).to_lowercase() == squeeze(label).to_lowercase(),
        &|wanted, label| fold(wanted) == fold(label),
        &same_but_for_spaces,
        &|wanted, label| same_value(value, wanted, label, notation),
        &names_one_part,
        &|wanted, label| measure(label).is_some_and(|(figure, _)| figure == wanted) && share_a_unit(labels),
    ];
    for (test, wanted) in tests.iter().flat_map(|test| spellings.iter().map(move |wanted| (test, wanted))) {
        let found: Vec<usize> = (0..labels.len()).filter(|at| test(wanted, &labels[*at])).collect();
        match found.as_slice() {
            [] => {}
            [only] => return Ok(*only),
            several => {
                let message = format!(
                    "{} fits {} choices: {}. Give the choice's full name, or file this row by hand.",
                    quoted(wanted),
                    several.len(),
                    list(several.iter().map(|at| &labels[*at]).collect()),
                );
                return Err(Problem::new(Code::TargetAmbiguous, message));
            }
        }
    }
    Err(not_offered(&value.to_string(), labels))
}

/// The figure and the unit of "30 days".
fn measure(label: &str) -> Option<(&str, String)> {
    let (figure, unit) = label.trim().split_once(' ')?;
    let is_measure = date::is_digits(figure) && unit.chars().all(char::is_alphabetic);
    is_measure.then(|| (figure, fold(unit).trim_end_matches('s').to_owned()))
}

/// Several labels have figures, and all count the same thing, so a bare figure can mean only that.
fn share_a_unit(labels: &[String]) -> bool {
    let counting = labels.iter().filter(|label| label.contains(|c: char| c.is_ascii_digit()));
    let units: Vec<_> = counting.map(|label| measure(label).map(|(_, unit)| unit)).collect();
    units.len() > 1 && units.iter().all(|unit| *unit == units[0])
}

/// "10 kg" is "10kg", but "1 10" is not "11 0".
fn same_but_for_spaces(wanted: &str, label: &str) -> bool {
    let figures = |text| date::tokens(text).into_iter().filter(|token| date::is_digits(token));
    fold(wanted).replace(' ', "") == fold(label).replace(' ', "") && figures(wanted).eq(figures(label))
}

fn same_value(value: &Value, wanted: &str, label: &str, notation: Notation) -> bool {
    let same_number = || {
        // Text with a currency or decimals is a name: $10 is not €10, and version 1.10 is not 1.1.
        let is_figure = matches!(value, Value::Number(_)) || date::is_digits(wanted.trim_end_matches('%'));
        match (
            number::parse(wanted, Some(false)),
            number::parse(label, notation.decimal_comma.or(Some(false))),
        ) {
            (Ok(wanted), Ok(label)) => is_figure && wanted.plain() == label.plain(),
            _ => false,
        }
    };
    let same_date = |order: Option<DateOrder>| {
        date::parse(wanted, None).is_ok_and(|wanted| date::parse(label, order) == Ok(wanted))
    };
    let same_answer = || {
        let is_word = |text: &str| ["yes", "no", "y", "n", "true", "false"].contains(&fold(text).as_str());
        let answers =
            matches!(value, Value::Boolean(_)) || (is_word(wanted) && is_word(label) && label.len() > 1);
        answers && boolean(wanted) == boolean(label)
    };
    same_number() || same_date(notation.date_order) || same_answer()
}

/// Either half of "DE - Germany" or "Germany (DE)", where one half is a code.
fn names_one_part(wanted: &str, label: &str) -> bool {
    let label = squeeze(label);
    let bracketed = label.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let leading = label.strip_prefix(['(', '[']).and_then(|rest| rest.split_once([')', ']']));
    let separated =
        [" - ", " – ", " — ", ": ", " | ", " · "].iter().filter_map(|mark| label.split_once(mark));
    let is_code = |part: &str| {
        let short = part.len() <= 4 || part.contains(|c: char| c.is_ascii_digit());
        short
            && part.contains(|c: char| c.is_ascii_alphanumeric())
            && !part.contains(|c: char| c == ' ' || c.is_lowercase())
    };
    let is_figure = |part: &str| number::parse(part, Some(false)).is_ok();
    bracketed.into_iter().chain(leading).chain(separated).any(|(first, second)| {
        let parts = [first.trim(), second.trim()];
        let is_range = parts.iter().all(|part| is_figure(part));
        !is_range
            && parts.iter().any(|part| is_code(part))
            && parts.iter().any(|part| fold(part) == fold(wanted))
    })
}

fn not_offered(wanted: &str, labels: &[String]) -> Problem {
    let folded = fold(wanted);
    let mut ranked: Vec<(f64, &String)> = labels
        .iter()
        .filter(|label| !label.trim().is_empty())
        .map(|label| (strsim::jaro_winkler(&folded, &fold(label)), label))
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let message = if ranked.is_empty() {
        format!("{} cannot be chosen: the list is empty. Check the steps that fill it.", quoted(wanted))
    } else {
        format!(
            "{} is not among the choices: {}. Correct the value, or map it under the input's `values` in the tool.",
            quoted(wanted),
            list(ranked.into_iter().map(|(_, label)| label).collect()),
        )
    };
    Problem::new(Code::ValueNotAccepted, message)
}

fn list(labels: Vec<&String>) -> String {
    let named = labels.iter().take(CHOICES_LISTED).map(|label| quoted(label)).collect::<Vec<_>>().join(", ");
    match labels.len().saturating_sub(CHOICES_LISTED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
