//! A phrase with this row's values in its holes.

use crate::plan::{Kind, Phrase, Reading, Scope, Template};
use crate::words::{holds, same_text, terms};
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{DateOrder, Notation, Value, parse_value};

#[derive(Debug, Clone, Default)]
pub(crate) struct Wanted {
    pub label: String,
    pub terms: Vec<String>,
    /// The label comes from the row, so nothing like it will do.
    pub is_value: bool,
    pub kind: Option<Kind>,
    pub ordinal: Option<i32>,
    pub areas: Vec<Area>,
}

/// A [`Scope`], filled in.
#[derive(Debug, Clone)]
pub(crate) enum Area {
    Place { x: i8, y: i8 },
    Within(Kind),
    Under(Box<Wanted>),
    Beside(Box<Wanted>),
    Row(Vec<Value>),
    NthRow(i32),
}

impl Wanted {
    pub fn labelled(label: &str) -> Self {
        Self { label: label.to_owned(), terms: terms(label), ..Self::default() }
    }

    pub fn readings(phrase: &Phrase, value_of: &dyn Fn(&Template) -> Value) -> Vec<Self> {
        let named = |label: &Template| Self {
            is_value: label.names().next().is_some(),
            ..Self::labelled(&value_of(label).to_string())
        };
        let area = |scope: &Scope| match scope {
            Scope::Place { x, y } => Area::Place { x: *x, y: *y },
            Scope::Within(kind) => Area::Within(*kind),
            Scope::Under(name) => Area::Under(named(name).into()),
            Scope::Beside(name) => Area::Beside(named(name).into()),
            Scope::Row(values) => Area::Row(values.iter().map(value_of).collect()),
            Scope::NthRow(ordinal) => Area::NthRow(*ordinal),
        };
        let filled = |reading: &Reading| Self {
            kind: reading.kind,
            ordinal: reading.ordinal,
            areas: reading.scopes.iter().map(area).collect(),
            ..named(&reading.label)
        };
        phrase.readings.iter().map(filled).collect()
    }

    /// It names one record among many, which may be further down or on a later page.
    pub fn seeks_record(&self) -> bool {
        let is_record = |area: &Area| match area {
            Area::Row(values) => !values.is_empty(),
            Area::Beside(anchor) | Area::Under(anchor) => anchor.is_value,
            _ => false,
        };
        self.is_value || self.areas.iter().any(is_record)
    }

    /// What to ask the surface for, so that a large page does not leave it out.
    pub fn words(&self) -> Vec<String> {
        let own = match self.is_value {
            true => Some(self.label.clone()),
            false => self
                .label
                .split_whitespace()
                .max_by_key(|word| word.len())
                .map(|word| word.trim_end_matches('s').to_owned()),
        };
        let mut around = Vec::new();
        for area in &self.areas {
            match area {
                Area::Row(values) => around.extend(values.iter().map(Value::to_string)),
                Area::Beside(anchor) | Area::Under(anchor) => around.extend(anchor.words()),
                _ => {}
            }
        }
        // A row comes whole, and every row's "Edit" would crowd it out.
        let is_in_row = self.seeks_record() && !self.is_value;
        around.into_iter().chain(own.filter(|_| !is_in_row)).filter(|word| !word.is_empty()).collect()
    }
}

/// Whether the text is that value, however a page writes dates and figures.
pub(crate) fn is_value(text: &str, value: &Value) -> bool {
    let kind = match value {
        Value::Date(_) => InputType::Date,
        Value::Number(_) => InputType::Number,
        Value::Boolean(_) => InputType::Boolean,
        _ => return same_text(text, &value.to_string()),
    };
    let notations = [(DateOrder::Dmy, true), (DateOrder::Mdy, false)];
    notations.into_iter().any(|(order, comma)| {
        let notation = Notation { date_order: Some(order), decimal_comma: Some(comma) };
        parse_value(text, kind, &notation).is_ok_and(|shown| shown.canonical() == value.canonical())
    })
}

/// Whether the text has that value in it, whole.
pub(crate) fn has_value(text: &str, value: &Value) -> bool {
    if holds(text, &value.to_string()) {
        return true;
    }
    let longest = match value {
        Value::Date(_) => 3,
        Value::Number(_) => 1,
        _ => return false,
    };
    let words: Vec<&str> = text.split_whitespace().take(200).collect();
    let mut runs = (1..=longest).flat_map(|length| words.windows(length)).map(|run| run.join(" "));
    runs.any(|run| {
        run.contains(|c: char| c.is_ascii_digit()) && is_value(run.trim_matches(['.', ',', '(', ')']), value)
    })
}
