//! From text as people write it to a typed value.

use super::text::{fold, quoted, trim};
use super::{Notation, Number, Value, date, number};
use crate::tool::InputType;
use jiff::civil::Date;
use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ValueFault {
    Invalid {
        text: String,
        kind: InputType,
    },
    AmbiguousDate {
        text: String,
        day_first: Date,
        month_first: Date,
    },
    AmbiguousNumber {
        text: String,
        as_decimal: Number,
        as_thousands: Number,
    },
    /// A moment in some time zone, which is one day here and another there.
    ZonedTime {
        text: String,
    },
}

impl ValueFault {
    pub fn is_ambiguous(&self) -> bool {
        matches!(self, Self::AmbiguousDate { .. } | Self::AmbiguousNumber { .. })
    }
}

impl fmt::Display for ValueFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { text, kind } => {
                let wanted = match kind {
                    InputType::Date => {
                        "a date. Write a real day with its year, like 2026-04-03 or 3 April 2026"
                    }
                    InputType::Number => "a number. Write it like 1234.50",
                    InputType::Boolean => "a yes or a no. Write yes or no",
                    InputType::Text | InputType::File => "usable here",
                };
                write!(formatter, "{} is not {wanted}.", quoted(text))
            }
            Self::AmbiguousDate { text, day_first, month_first } => write!(
                formatter,
                "{} is ambiguous: it could be {} or {}. Write it as {day_first} or {month_first}, or give the \
                 input `date_order: dmy` (day first) or `date_order: mdy` (month first) in the tool.",
                quoted(text),
                day_first.strftime("%-d %B %Y"),
                month_first.strftime("%B %-d, %Y"),
            ),
            Self::AmbiguousNumber { text, as_decimal, as_thousands } => write!(
                formatter,
                "{} is ambiguous: its mark could separate thousands or decimals. Write it as {} or as {}0, or \
                 give the input `decimal_mark: point` or `decimal_mark: comma` in the tool.",
                quoted(text),
                as_thousands.digits,
                as_decimal.digits,
            ),
            Self::ZonedTime { text } => write!(
                formatter,
                "{} is a time in a time zone, so its day depends on where you are. Write the day alone, like \
                 2026-04-03.",
                quoted(text),
            ),
        }
    }
}

impl std::error::Error for ValueFault {}

/// Blank text is `Empty`. A file's name stays text: only the caller can look for the file.
pub fn parse_value(text: &str, kind: InputType, notation: &Notation) -> Result<Value, ValueFault> {
    let text = trim(text);
    if text.is_empty() {
        return Ok(Value::Empty);
    }
    match kind {
        InputType::Text | InputType::File => Ok(Value::Text(text.to_owned())),
        InputType::Number => number::parse(text, notation.decimal_comma).map(Value::Number),
        InputType::Date => date::parse(text, notation.date_order).map(|moment| Value::Date(moment.date())),
        InputType::Boolean => boolean(text).map(Value::Boolean).ok_or_else(|| invalid(text, kind)),
    }
}

pub(super) fn invalid(text: &str, kind: InputType) -> ValueFault {
    ValueFault::Invalid { text: text.to_owned(), kind }
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    const YES: &str = "yes y true t 1 1.0 x on checked ticked ja j wahr waar oui vrai si sim vero verdadero \
                       verdadeiro tak ✓ ✔ ☑ ☒ ✅";
    const NO: &str = "no n false f 0 0.0 off unchecked unticked nein nee nej nei falsch onwaar non faux nao \
                      falso nie ☐ ❌";
    let word = fold(text);
    let among = |words: &str| words.split(' ').any(|known| known == word);
    among(YES).then_some(true).or_else(|| among(NO).then_some(false))
}
