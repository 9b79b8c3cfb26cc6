//! Typed values: what a row's cell means, apart from how any sheet or field spells it.

mod date;
mod date_format;
mod notation;
mod number;
mod output;
mod parse;
mod pick;
mod read_back;
mod spell;
#[cfg(test)]
mod tests;
mod text;

pub use date::has_time_of_day;
pub use notation::Notation;
pub use output::read_as;
pub use parse::{ValueFault, parse_value};
pub use pick::pick_option;
pub use read_back::shows;
pub use spell::{FieldHints, date_format_is_known, date_parts, spell};
pub use text::{fold, holds, quoted, trim};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;
use unicode_normalization::UnicodeNormalization;

/// Every declared input, in the tool's order. An optional one that was not given is `Empty`.
pub type Inputs = IndexMap<String, Value>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    #[default]
    Empty,
    Text(String),
    Number(Number),
    Date(jiff::civil::Date),
    Boolean(bool),
    /// Absolute, and already checked to be a file inside the job's folder.
    File(PathBuf),
    /// Spellings of one choice, best first, such as April, Apr, 04 and 4. A text box takes the first.
    AnyOf(Vec<String>),
    /// Several choices of a multiple list.
    Many(Vec<String>),
}

impl Value {
    /// One text for every spelling of a value, so that 7 and 7.00 are the same row. Journals keep digests
    /// of it, so it must never change.
    pub fn canonical(&self) -> String {
        match self {
            Self::Text(text) => {
                trim(text).replace("\r\n", "\n").replace(['\u{a0}', '\u{202f}'], " ").nfc().collect()
            }
            Self::Number(number) => number.plain() + if number.percent { "%" } else { "" },
            // The name alone, so that moving the job's folder does not make its rows new.
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().nfc().collect(),
            Self::Many(choices) => {
                let mut sorted = choices.clone();
                sorted.sort();
                sorted.join("\n")
            }
            _ => self.to_string(),
        }
    }
}

/// An exact decimal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Number {
    /// An optional minus, digits, and the decimals as they were shown: `-1234.50`.
    pub digits: String,
    /// It was shown as a percentage, and `digits` is the figure before the sign.
    pub percent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    /// Day first: 03/04/2026 is 3 April.
    Dmy,
    /// Month first: 03/04/2026 is March 4.
    Mdy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    /// 1.234 is a little more than one.
    Point,
    /// 1.234 is over a thousand.
    Comma,
}

/// The plain spelling: ISO dates, a decimal point, yes or no.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => formatter.write_str(text),
            Self::Number(number) => {
                write!(formatter, "{}{}", number.digits, if number.percent { "%" } else { "" })
            }
            Self::Date(date) => write!(formatter, "{date}"),
            Self::Boolean(yes) => formatter.write_str(if *yes { "yes" } else { "no" }),
            Self::File(path) => write!(formatter, "{}", path.display()),
            Self::AnyOf(spellings) => formatter.write_str(spellings.first().map_or("", String::as_str)),
            Self::Many(choices) => formatter.write_str(&choices.join(", ")),
        }
    }
}
