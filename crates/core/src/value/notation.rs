//! What settles text that could be read in two ways.

use super::{DateOrder, date, number};
use crate::tool::InputType;

/// It only breaks ties: 31/12/2026 and 12,50 have one reading, whatever the notation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Notation {
    pub date_order: Option<DateOrder>,
    pub decimal_comma: Option<bool>,
}

const COMMA_LANGUAGES: &[&str] = &[
    "af", "az", "be", "bg", "bs", "ca", "cs", "da", "de", "el", "es", "et", "eu", "fi", "fr", "gl", "hr",
    "hu", "id", "is", "it", "kk", "lt", "lv", "mk", "nb", "nl", "nn", "no", "pl", "pt", "ro", "ru", "sk",
    "sl", "sq", "sr", "sv", "tr", "uk", "vi",
];
const POINT_LANGUAGES: &[&str] = &["cy", "en", "ga", "he", "hi", "ja", "ko", "ms", "mt", "th", "zh"];
const YEAR_FIRST_LANGUAGES: &[&str] = &["eu", "hu", "ja", "ko", "lt", "zh"];

impl Notation {
    /// The habits of a language tag such as `de-DE`. A bare `en` has no date order.
    pub fn of_language(tag: &str) -> Self {
        let tag = tag.trim().to_ascii_lowercase();
        let mut parts = tag.split(['-', '_']);
        let language = parts.next().unwrap_or_default();
        let region = parts.find(|part| matches!(part.len(), 2 | 3)).unwrap_or_default();
        let decimal_comma = match (language, region) {
            ("de" | "it", "ch" | "li") => Some(false),
            ("es", "419" | "do" | "gt" | "hn" | "mx" | "ni" | "pa" | "pe" | "pr" | "sv" | "us") => {
                Some(false)
            }
            ("en", "za") | ("fr", "ch") => None,
            _ if COMMA_LANGUAGES.contains(&language) => Some(true),
            _ if POINT_LANGUAGES.contains(&language) => Some(false),
            _ => return Self::default(),
        };
        let date_order = match (language, region) {
            ("en", "us" | "ph") => Some(DateOrder::Mdy),
            ("en", "" | "ca") | ("es", "us" | "pr" | "pa") => None,
            _ if YEAR_FIRST_LANGUAGES.contains(&language) => None,
            _ => Some(DateOrder::Dmy),
        };
        Self { date_order, decimal_comma }
    }

    /// What this text gives away about its neighbours: 31/12/2026 shows that the day comes first.
    pub fn shown_by(text: &str, kind: InputType) -> Self {
        match kind {
            InputType::Date => Self { date_order: date::order_shown_by(text), decimal_comma: None },
            InputType::Number => Self { date_order: None, decimal_comma: number::comma_shown_by(text) },
            _ => Self::default(),
        }
    }

    /// This notation, with what it leaves open taken from the other.
    pub fn or(self, other: Self) -> Self {
        Self {
            date_order: self.date_order.or(other.date_order),
            decimal_comma: self.decimal_comma.or(other.decimal_comma),
        }
    }
}
