//! Types what was read from a page.

use super::{Notation, Value, parse_value};
use crate::tool::{InputType, OutputType};
use serde_json::Value as Json;

/// A page's text as an output's type.
pub fn read_as(text: &str, kind: OutputType, notation: &Notation) -> Result<(Value, Json), String> {
    let kind = match kind {
        OutputType::Number => InputType::Number,
        OutputType::Date => InputType::Date,
        OutputType::Boolean => InputType::Boolean,
        _ => return Ok((Value::Text(text.to_owned()), text.into())),
    };
    let parse = |text: &str| parse_value(text, kind, notation);
    // "12 in stock" is 12.
    let figures: Vec<&str> =
        text.split_whitespace().filter(|word| word.contains(|c: char| c.is_ascii_digit())).collect();
    let value = match (parse(text), figures.as_slice()) {
        (Err(_), [only]) if kind == InputType::Number => parse(only),
        (parsed, _) => parsed,
    };
    let value = value.map_err(|fault| fault.to_string())?;
    let json = match &value {
        Value::Empty => Json::Null,
        Value::Number(number) => serde_json::from_str(&number.plain()).map_err(|fault| fault.to_string())?,
        Value::Boolean(yes) => (*yes).into(),
        other => other.to_string().into(),
    };
    Ok((value, json))
}
