//! Finds a tool's inputs in what a person wrote, and in what other tools gave.

mod facts;
mod labelled;
mod spans;
mod unlabelled;

pub(crate) use facts::{Fact, facts_of, facts_of_call, identifiers_in, passed_on};
pub(crate) use spans::{Form, spans};

use crate::ability::{Ability, Kind, Shape, Slot};
use crate::english::{Token, among, stem, tokens, words};
use crate::mail::is_address;
use indexmap::IndexMap;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use spans::Span;
use steadyhand_core::tool::InputType;
use steadyhand_core::value::{Value, fold, parse_value, quoted};

const IDENTIFIERS: &str = "id number no nr num ref reference code";
const FREE_TEXTS: &str = "note notes description reason message comment comments body summary details subject title \
    query question text address problem issue fault memo content";

/// A value for an input, as it was written.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Given {
    pub value: Json,
    pub is_guess: bool,
    /// The entry of the call that gave it.
    pub from: Option<usize>,
}

impl Given {
    pub fn said(text: impl Into<String>, is_guess: bool) -> Self {
        Self { value: Json::String(text.into()), is_guess, from: None }
    }
}

pub(crate) type Givens = IndexMap<String, Given>;

/// A text, and which of its tokens have been given to an input.
struct Reading<'a> {
    text: &'a str,
    tool: &'a Ability,
    tokens: Vec<Token<'a>>,
    spans: Vec<Span>,
    taken: Vec<bool>,
    found: Givens,
}

/// What stands beside an input's name. With `open`, also what only looks like one of those inputs.
pub(crate) fn read(text: &str, tool: &Ability, today: Date, open: &[&Slot]) -> Givens {
    let tokens = tokens(text);
    let (spans, taken) = (spans(text, &tokens, today), vec![false; tokens.len()]);
    let mut reading = Reading { text, tool, tokens, spans, taken, found: Givens::new() };
    reading.take_labelled();
    reading.take_unlabelled(open);
    reading.found
}

/// One stem for all the words that mark an identifier.
fn name_stem(word: &str) -> String {
    if among(IDENTIFIERS, word) { "id".to_owned() } else { stem(word) }
}

fn name_stems(name: &str) -> Vec<String> {
    words(name).iter().filter(|word| !among("of the is", word)).map(|word| name_stem(word)).collect()
}

impl Slot {
    fn is_called(&self, list: &str) -> bool {
        words(&self.name).iter().any(|word| among(list, word))
    }

    pub fn is_identifier(&self) -> bool {
        self.is_called(IDENTIFIERS) || self.is_called("sku serial iban isbn vin")
    }

    fn is_mail_address(&self) -> bool {
        self.shape == Shape::Text && self.is_called("email mail") && !self.is_called("subject body id text")
    }

    pub fn is_free_text(&self) -> bool {
        self.shape == Shape::Text
            && self.is_called(FREE_TEXTS)
            && !self.is_mail_address()
            && !self.is_identifier()
    }

    /// The value as the tool takes it, or why it cannot.
    pub fn accept(&self, given: &Json, kind: Kind) -> Result<Json, String> {
        let text = crate::transcript::spelt(given);
        let parsed = |kind| parse_value(&text, kind, &self.notation).map_err(|fault| fault.to_string());
        let unfit = |wanted: &str| format!("{} is not {wanted}.", quoted(&text));
        match (self.shape, given) {
            _ if text.trim().is_empty() => Err("It is empty.".to_owned()),
            (Shape::List, Json::Array(_))
            | (Shape::Object, Json::Object(_))
            | (Shape::Boolean, Json::Bool(_)) => Ok(given.clone()),
            (Shape::List, _) => Ok(serde_json::from_str(&text)
                .ok()
                .filter(Json::is_array)
                .unwrap_or_else(|| text.split(',').map(str::trim).collect())),
            (Shape::Object, _) => {
                serde_json::from_str(&text).ok().filter(Json::is_object).ok_or_else(|| unfit("a JSON object"))
            }
            (_, Json::Array(_) | Json::Object(_)) => Err(unfit("one value")),
            (Shape::Number, Json::Number(_)) => Ok(number(&text, kind)),
            (Shape::Number, _) => parsed(InputType::Number).map(|value| number(&value.to_string(), kind)),
            (Shape::Date, _) => parsed(InputType::Date).map(|value| value.to_string().into()),
            (Shape::Boolean, _) => {
                parsed(InputType::Boolean).map(|value| (value == Value::Boolean(true)).into())
            }
            (Shape::Text, _) if self.is_mail_address() && !text.contains('@') => Err(unfit("a mail address")),
            (Shape::Text, _) if self.choices.is_empty() => Ok(text.into()),
            (Shape::Text, _) => {
                let choice = self
                    .choices
                    .iter()
                    .find(|choice| fold(choice) == fold(&text) || words(choice) == words(&text));
                choice
                    .map(|choice| choice.as_str().into())
                    .ok_or_else(|| unfit(&format!("one of {}", self.choices.join(", "))))
            }
        }
    }

    /// A span of this form could be its value.
    fn suits(&self, span: &Span) -> bool {
        match (self.shape, span.form) {
            (Shape::Date, form) => form == Form::Date,
            (Shape::Number, form) => matches!(form, Form::Number | Form::Money),
            (Shape::Boolean, _) => false,
            _ if self.is_mail_address() => is_address(&span.text),
            _ if !self.choices.is_empty() => {
                self.choices.iter().any(|choice| fold(choice) == fold(&span.text))
            }
            (_, Form::Name) => !self.is_identifier(),
            (_, Form::Date) => self.is_called("date day"),
            (_, Form::Money) => self.is_called("amount price total cost"),
            _ => true,
        }
    }
}

/// A run reads its inputs as text, in which three decimals could be taken for thousands.
fn number(digits: &str, kind: Kind) -> Json {
    match digits.split_once('.') {
        _ if kind == Kind::Mcp => {
            serde_json::from_str(digits.trim_end_matches('%')).unwrap_or_else(|_| digits.into())
        }
        Some((_, decimals)) if decimals.len() == 3 && !decimals.ends_with('%') => format!("{digits}0").into(),
        _ => digits.into(),
    }
}
