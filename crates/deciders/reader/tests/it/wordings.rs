//! `wordings.txt` holds steps as people write them, each with how it must be read.

use steadyhand_core::tool::{Input, InputType, Output, OutputType, Tool};
use steadyhand_reader::parse;
use steadyhand_reader::plan::Command;

pub fn claim_tool() -> Tool {
    use InputType::*;
    let inputs = [
        ("serial_number", Text),
        ("product", Text),
        ("purchase_date", Date),
        ("amount", Number),
        ("customer_name", Text),
        ("notes", Text),
        ("urgent", Boolean),
        ("receipt", File),
    ];
    let outputs = [("claim_number", OutputType::Text), ("status", OutputType::Text)];
    Tool {
        name: "File warranty claim".into(),
        inputs: inputs.map(|(name, kind)| (name.into(), Input { kind, ..Input::default() })).into(),
        outputs: outputs.map(|(name, kind)| (name.into(), Output { kind, ..Output::default() })).into(),
        ..Tool::default()
    }
}

pub fn read(instructions: &str) -> String {
    let steps = parse(instructions, &claim_tool()).steps;
    let deeds = steps.iter().filter(|step| step.command != Command::Remark).map(ToString::to_string);
    deeds.collect::<Vec<_>>().join(" ¦ ")
}

#[test]
fn each_wording_is_read_as_the_table_says() {
    let (mut written, mut misread, mut cases) = (String::new(), Vec::new(), 0);
    for line in include_str!("wordings.txt").lines() {
        let Some(expected) = line.strip_prefix("  =") else {
            written.extend([line, "\n"]);
            continue;
        };
        let got = read(&written);
        if got != expected.trim() {
            misread.push(format!("{}\n  = {got}", written.trim()));
        }
        written.clear();
        cases += 1;
    }
    assert!(cases > 200, "only {cases} wordings were found");
    assert!(misread.is_empty(), "\n{}\n", misread.join("\n"));
}

#[test]
fn every_example_in_the_manual_is_read_as_it_says() {
    let manual = include_str!("../../../../../docs/instructions.md");
    let (good, bad) = manual.split_once("## Steps that are refused").unwrap();
    let examples = |text: &'static str| {
        let cells = text.lines().filter_map(|line| line.strip_prefix("| `")?.split(" | ").next());
        let spans = cells.flat_map(|cell| cell.split("<br>")).map(|span| span.trim_matches('`'));
        spans
            .chain(text.split("```text\n").skip(1).filter_map(|block| block.split("```").next()))
            .collect::<Vec<_>>()
    };
    assert!(examples(good).len() > 40 && examples(bad).len() > 3);
    for (examples, is_understood) in [(examples(good), true), (examples(bad), false)] {
        for example in examples {
            assert_eq!(
                parse(example, &claim_tool()).unparsed().is_empty(),
                is_understood,
                "{example}: {}",
                read(example)
            );
        }
    }
}

#[test]
fn what_would_change_the_filing_is_never_taken_for_talk() {
    let passed_over = |sentence: &&str| {
        let job = format!(
            "Open https://portal.example.com. Click New claim. Enter {{serial_number}} in Serial number.\n{sentence}."
        );
        parse(&job, &claim_tool()).unparsed().is_empty()
    };
    let accepted: Vec<&str> = include_str!("refusals.txt").lines().filter(passed_over).collect();
    assert!(accepted.is_empty(), "{accepted:#?}");
}

#[test]
fn a_value_or_a_rule_ahead_of_the_address_is_no_title() {
    let is_refused = |line: &str| {
        let job = format!("{line}\nOpen https://portal.example.com. Fill in the form. Click Submit.");
        !parse(&job, &claim_tool()).unparsed().is_empty()
    };
    for line in [
        "Currency: EUR",
        "Terms: accepted",
        "Country - Germany",
        "Set the currency to EUR.",
        "All claims are refunds.",
        "Mark them all as urgent.",
        "Notes are not needed.",
        "The terms box needs ticking.",
        "Use the shop's name as the customer name.",
    ] {
        assert!(is_refused(line), "{line}");
    }
    for line in ["Owner: Dana Smith", "Warranty - new claims", "Use Chrome.", "These need filing today."] {
        assert!(!is_refused(line), "{line}");
    }
}

#[test]
fn steps_that_enter_most_inputs_fill_in_the_rest() {
    let most = "Enter the serial number, product, purchase date, amount and notes. Click Submit.";
    assert!(read(most).ends_with("fill in the form ¦ click \"Submit\""), "{}", read(most));
    assert!(!read("Enter the amount. Click Submit.").contains("fill in the form"));
}
