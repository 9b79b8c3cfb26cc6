//! Checking values against a server's JSON Schemas.
//!
//! Invariant: no schema can overflow the stack. The validator recurses through each `$ref`, so their chains
//! and the values are bounded, and it is given the room that those bounds need.
//! Invariant: the validator is built without the means to fetch a `$ref`.

use jsonschema::Validator;
use serde_json::Value;

const FAULTS_TOLD: usize = 5;
const DEEPEST_VALUE: usize = 32;
/// Some 400 references, at the depth where they usually are.
const LONGEST_CHAIN: usize = 2000;
/// Only what is touched takes memory.
const STACK: usize = 256 << 20;

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|object| object.values()))
}

fn depth(value: &Value) -> usize {
    children(value).map(|child| depth(child) + 1).max().unwrap_or(0)
}

/// The most levels that references could lead through: the sum of their depths.
fn chain(schema: &Value, level: usize) -> usize {
    let refers = ["$ref", "$dynamicRef", "$recursiveRef"].iter().any(|keyword| schema[keyword].is_string());
    usize::from(refers) * level + children(schema).map(|child| chain(child, level + 1)).sum::<usize>()
}

/// `None` if the schema cannot be used.
fn with_validator<T: Send>(schema: &Value, work: impl FnOnce(&Validator) -> T + Send) -> Option<T> {
    let run = || jsonschema::validator_for(schema).ok().map(|validator| work(&validator));
    match chain(schema, 1) {
        0 if depth(schema) <= DEEPEST_VALUE / 2 => run(),
        0..=LONGEST_CHAIN => std::thread::scope(|scope| {
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run).ok()?.join().ok()?
        }),
        _ => None,
    }
}

pub(crate) fn is_usable(schema: &Value) -> bool {
    with_validator(schema, |_| ()).is_some()
}

/// What is wrong with the value, if anything. It quotes none of it.
pub(crate) fn misfit(schema: &Value, value: &Value) -> Option<String> {
    if depth(value) > DEEPEST_VALUE {
        return Some(format!("the nesting is over {DEEPEST_VALUE} deep"));
    }
    let faults = with_validator(schema, |validator| {
        let faults = validator.iter_errors(value).take(FAULTS_TOLD);
        let told = faults.map(|fault| match fault.instance_path().to_string() {
            whole if whole.is_empty() => fault.masked().to_string(),
            place => format!("at {place}, {}", fault.masked()),
        });
        told.collect::<Vec<_>>().join("; ")
    });
    Some(faults.unwrap_or_else(|| "the schema cannot be read".into())).filter(|faults| !faults.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// Definitions that each refer to the next, from under `levels` of `not`. The last starts again, a value deeper.
    fn chained(links: usize, levels: usize) -> Value {
        let link = |at: usize| {
            let next = json!({"$ref": format!("#/$defs/{}", at + 1)});
            (at.to_string(), (0..levels).fold(next, |inner, _| json!({"not": inner})))
        };
        let last = (links.to_string(), json!({"type": "array", "items": {"$ref": "#"}}));
        json!({"$defs": Value::from_iter((0..links).map(link).chain([last])), "$ref": "#/$defs/0"})
    }

    fn nested(levels: usize, core: Value) -> Value {
        (0..levels).fold(core, |inner, _| json!([inner]))
    }

    #[test]
    fn the_longest_chain_checks_the_deepest_value() {
        for schema in [chained(660, 0), chained(19, 100)] {
            assert_eq!(misfit(&schema, &nested(DEEPEST_VALUE, json!([]))), None);
            assert!(misfit(&schema, &nested(DEEPEST_VALUE, json!(7))).is_some());
        }
    }

    #[test]
    fn what_is_longer_or_deeper_is_refused_and_a_ring_ends() {
        assert!(!is_usable(&chained(2000, 0)) && !is_usable(&chained(60, 100)));
        assert!(misfit(&json!({}), &nested(DEEPEST_VALUE + 1, json!(7))).is_some());
        let ring =
            json!({"$defs": {"a": {"allOf": [{"$ref": "#"}]}}, "$ref": "#/$defs/a", "required": ["x"]});
        assert!(misfit(&ring, &json!({})).is_some());
    }
}
