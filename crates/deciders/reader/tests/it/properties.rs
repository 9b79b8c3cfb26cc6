//! What holds for any text at all.

use crate::wordings::claim_tool;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use steadyhand_reader::parse;
use steadyhand_reader::plan::Command;

fn config() -> Config {
    Config { cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// The words and marks of real steps, in any order.
fn word_salad() -> impl Strategy<Value = Vec<&'static str>> {
    let lines = include_str!("wordings.txt").lines().filter(|line| !line.starts_with("  ="));
    let mut words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    words.extend(["\n", "\n  - ", "(", ")", ":", ",", ".", "\"", "{", "}", ">"].repeat(12));
    prop::collection::vec(select(words), 0..14)
}

const DEEDS: &[&str] = &[
    "submit",
    "submit the form",
    "click Save",
    "press \"Pay now\"",
    "select Approve",
    "hit Enter",
    "delete it",
    "save it",
    "tick Urgent",
    "go to Claims",
    "accept the confirmation",
    "click Save or Submit",
    "click Save and press Submit",
    "click Save, then click Submit",
    "fill in the form and submit it",
    "approve {serial_number}",
];
const NEGATIONS: &[&str] = &[
    "do not",
    "Don't",
    "Don’t",
    "never",
    "NEVER",
    "Do NOT",
    "you must not",
    "no need to",
    "make sure not to",
    "make sure you don't",
    "you should never",
    "be careful not to",
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_parses(text in "\\PC{0,60}", words in word_salad()) {
        for text in [text, words.join(" "), words.concat()] {
            let plan = parse(&text, &claim_tool());
            prop_assert!(plan.all_steps().iter().all(|step| step.line >= 1 && !step.to_string().is_empty()));
        }
    }

    #[test]
    fn a_negated_sentence_does_nothing(lead in select(&["", "Please ", "Then ", "Note: "][..]), negation in select(NEGATIONS), deed in select(DEEDS), tail in select(&["", ".", " yet.", " at the end!"][..])) {
        let plan = parse(&format!("{lead}{negation} {deed}{tail}"), &claim_tool());
        let does_nothing = |command: &Command| matches!(command, Command::Avoid(_) | Command::Remark | Command::Unparsed { .. });
        prop_assert!(plan.all_steps().iter().all(|step| does_nothing(&step.command)), "{plan:#?}");
    }

    #[test]
    fn no_word_is_lost(mut words in word_salad(), place in any::<prop::sample::Index>()) {
        words.insert(place.index(words.len() + 1), "zebra");
        let plan = parse(&words.join(" "), &claim_tool());
        prop_assert!(plan.all_steps().iter().any(|step| step.text.contains("zebra")), "{:?}\n{plan:#?}", words.join(" "));
    }

    #[test]
    fn an_unknown_clause_is_never_passed_over(deed in select(DEEDS), joint in select(&[" and ", ", ", ". ", " then ", "\n"][..])) {
        let plan = parse(&format!("{deed}{joint}frobnicate the gadget"), &claim_tool());
        let is_kept = plan.all_steps().iter().any(|step| step.to_string().contains("frobnicate"));
        prop_assert!(is_kept, "{plan:#?}");
    }
}

#[test]
fn very_long_and_very_nested_steps_are_read_or_refused() {
    let long = "Enter {amount} in Amount, and click Save.\n".repeat(500);
    assert_eq!(parse(&long, &claim_tool()).steps.len(), 1000);
    for piece in ["if {urgent}, ", "(", "in the a ", "for each row ", "by clicking ", "use it to "] {
        assert!(!parse(&format!("{}click Save in the", piece.repeat(150)), &claim_tool()).steps.is_empty());
    }
}
