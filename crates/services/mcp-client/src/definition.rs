//! A tool as its server defines it.

use crate::schema::{is_usable, misfit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use steadyhand_core::{Code, Problem, Result};

const LONGEST_NAME: usize = 128;
const LONGEST_DEFINITION: usize = 64 << 10;
const LONGEST_ARGUMENTS: usize = 256 << 10;

/// Every part that could be shown to a model. Icons and `_meta` are dropped on arrival.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Definition {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub input_schema: Value,
    pub output_schema: Option<Value>,
    /// The server's own hints, which decide nothing.
    pub annotations: Option<Value>,
}

impl From<rmcp::model::Tool> for Definition {
    fn from(tool: rmcp::model::Tool) -> Self {
        Self {
            name: tool.name.into(),
            title: tool.title,
            description: tool.description.map(String::from),
            input_schema: json!(tool.input_schema),
            output_schema: tool.output_schema.map(|schema| json!(schema)),
            annotations: tool.annotations.map(|hints| json!(hints)),
        }
    }
}

impl Definition {
    /// Why it cannot be enabled, if it cannot.
    pub fn flaw(&self) -> Option<String> {
        let mut schemas = self.output_schema.iter().chain([&self.input_schema]);
        if !(1..=LONGEST_NAME).contains(&self.name.len()) || self.name.contains(char::is_control) {
            Some(format!("Its name is not 1 to {LONGEST_NAME} plain characters."))
        } else if json!(self).to_string().len() > LONGEST_DEFINITION {
            Some(format!("Its definition is over {} KiB.", LONGEST_DEFINITION >> 10))
        } else if schemas.any(|schema| !is_usable(schema)) {
            Some(
                "Its schema is not valid JSON Schema, or has too many `$ref`s, or one to another document."
                    .into(),
            )
        } else {
            None
        }
    }

    pub fn check_arguments(&self, arguments: &Value) -> Result<()> {
        let wrong = match arguments {
            _ if !arguments.is_object() => "they are not an object".to_owned(),
            _ if arguments.to_string().len() > LONGEST_ARGUMENTS => {
                format!("they are over {} KiB", LONGEST_ARGUMENTS >> 10)
            }
            _ => match misfit(&self.input_schema, arguments) {
                Some(wrong) => wrong,
                None => return Ok(()),
            },
        };
        let message =
            format!("The arguments of {} are wrong, so it was not called: {wrong}. Correct them.", self.name);
        Err(Problem::new(Code::InvalidInput, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(input_schema: Value) -> Definition {
        serde_json::from_value(json!({"name": "refund", "input_schema": input_schema})).unwrap()
    }

    #[test]
    fn arguments_must_fit_through_references() {
        let tool = tool(json!({
            "$defs": {"line": {"required": ["amount"], "properties": {"amount": {"exclusiveMinimum": 0}}}},
            "properties": {"lines": {"items": {"$ref": "#/$defs/line"}}},
        }));
        assert_eq!(tool.check_arguments(&json!({"lines": [{"amount": 2}]})), Ok(()));
        let refusal = tool.check_arguments(&json!({"lines": [{"amount": -77}]})).unwrap_err().message;
        assert!(refusal.contains("/lines/0/amount") && !refusal.contains("77"), "{refusal}");
        assert!(tool.check_arguments(&json!([])).is_err());
        assert!(tool.check_arguments(&json!({"note": "x".repeat(LONGEST_ARGUMENTS)})).is_err());
    }

    #[test]
    fn a_schema_that_cannot_be_checked_is_a_flaw() {
        assert_eq!(tool(json!({"$schema": "http://json-schema.org/draft-07/schema#"})).flaw(), None);
        for schema in [json!({"$ref": "#/$defs/missing"}), json!({"$ref": "urn:other"}), json!({"type": 7})] {
            assert!(tool(schema.clone()).flaw().is_some(), "{schema}");
            assert!(tool(schema).check_arguments(&json!({})).is_err());
        }
    }
}
