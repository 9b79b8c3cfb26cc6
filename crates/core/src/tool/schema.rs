//! The JSON Schema of a tool, for editors.

use super::Tool;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

/// Draft 7, which is the newest that every YAML editor knows.
pub fn schema() -> serde_json::Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Tool>().to_value()
}

pub(super) fn yes() -> bool {
    true
}

pub(super) fn one_or_many<T: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let one = generator.subschema_for::<T>();
    json_schema!({ "anyOf": [{ "type": "array", "items": one }, one] })
}

/// Names with their short or long form, or just a list of names.
pub(super) fn fields<Short: JsonSchema, Long: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let mut forms = vec![generator.subschema_for::<Short>(), generator.subschema_for::<Long>()];
    forms.dedup();
    json_schema!({ "anyOf": [
        { "type": "object", "additionalProperties": { "anyOf": forms } },
        { "type": "array", "items": { "type": ["string", "object"] } },
    ] })
}
