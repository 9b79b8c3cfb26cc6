//! Rule M10: what Copilot Studio cannot take in a tool's input schema.

use crate::Severity::{self, Error, Info, Warning};
use serde_json::Value;

/// The keys of their values are names that the author chose, and not keywords.
const MAPS_OF_NAMES: [&str; 7] = [
    "properties",
    "patternProperties",
    "$defs",
    "definitions",
    "dependencies",
    "dependentSchemas",
    "dependentRequired",
];

type IsFault = fn(&Value) -> bool;

const FAULTS: [(&str, IsFault, Severity, &str); 4] = [
    (
        "$ref",
        |_| true,
        Error,
        "Its schema has a `$ref`, so Copilot Studio drops the tool. Write the schema inline.",
    ),
    (
        "type",
        Value::is_array,
        Warning,
        "A `type` in its schema is a list, which Copilot Studio cuts short. Give one type.",
    ),
    (
        "exclusiveMinimum",
        |value| !value.is_boolean(),
        Error,
        "An `exclusiveMinimum` in its schema is not a boolean, which Copilot Studio fails on. Use `minimum`.",
    ),
    ("enum", |_| true, Info, "Copilot Studio reads an `enum` as plain text. Check the value on the server."),
];

/// One of each kind at most, with its message.
pub fn schema_faults(schema: &Value) -> Vec<(Severity, &'static str)> {
    let found = FAULTS.into_iter().filter(|(keyword, is_fault, ..)| holds(schema, keyword, *is_fault));
    found.map(|(.., severity, message)| (severity, message)).collect()
}

fn holds(schema: &Value, keyword: &str, is_fault: IsFault) -> bool {
    let within = |inner| holds(inner, keyword, is_fault);
    match schema {
        Value::Array(items) => items.iter().any(within),
        Value::Object(members) => members.iter().any(|(key, value)| match value {
            _ if key.eq_ignore_ascii_case(keyword) => is_fault(value),
            Value::Object(named) if MAPS_OF_NAMES.contains(&key.as_str()) => named.values().any(within),
            _ => within(value),
        }),
        _ => false,
    }
}
