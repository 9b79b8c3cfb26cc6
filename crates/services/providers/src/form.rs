//! Finds a form's answer in what a model wrote.

use crate::fault::Fault;
use serde_json::{Deserializer, Value};

/// The one JSON object in the text, which may have thoughts, prose or a code fence around it.
pub(crate) fn read(text: &str) -> Result<Value, Fault> {
    let text = text.trim();
    let text = match text.split_once("</think>") {
        Some((thoughts, answer)) if !thoughts.starts_with(['{', '`']) => answer.trim(),
        _ if text.starts_with("<think>") => "",
        _ => text,
    };
    if text.is_empty() {
        return Err(Fault::unusable("gave an empty answer"));
    }
    // Only the outermost object counts: a sound one inside a broken one is not the answer.
    let start = opening(text).ok_or_else(|| Fault::unusable("answered with no JSON object"))?;
    let mut values = Deserializer::from_str(&text[start..]).into_iter::<Value>();
    match values.next() {
        Some(Ok(_)) if text[..start].trim_end().ends_with('[') => {
            Err(Fault::unusable("answered with a list"))
        }
        Some(Ok(_)) if opening(&text[start + values.byte_offset()..]).is_some() => {
            Err(Fault::unusable("gave more than one answer"))
        }
        Some(Ok(answer)) => Ok(answer),
        _ => Err(Fault::unusable("answered with broken JSON")),
    }
}

/// The first brace that is not of a placeholder such as `{serial}`.
fn opening(text: &str) -> Option<usize> {
    text.match_indices('{').map(|(at, _)| at).find(|at| {
        let inside = &text[at + 1..];
        let after = inside.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        after.len() == inside.len() || !after.starts_with('}')
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    #[test]
    fn only_one_whole_object_is_an_answer() {
        for text in
            ["", "No.", "7", r#"[{"a":1}]"#, r#"{a:[{"b":1}]}"#, r#"{"a":1} or {"a":2}"#, r#"<think>{"a":1}"#]
        {
            assert!(read(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn an_answer_is_found_in_any_wrapping_and_never_in_part(
            value in r"(\PC|[{}`]|</think>){0,12}",
            cut: prop::sample::Index,
        ) {
            let answer = json!({ "inner": { "a": 1 }, "value": value });
            let written = answer.to_string();
            for text in [
                written.clone(),
                format!("```json\n{written}\n```"),
                format!("<think>Is it {{\"a\":2}}?</think>\nI enter {{serial}}: {written} Done."),
            ] {
                prop_assert_eq!(read(&text).ok(), Some(answer.clone()));
            }
            prop_assert!(read(&written[..written.floor_char_boundary(cut.index(written.len()))]).is_err());
        }
    }
}
