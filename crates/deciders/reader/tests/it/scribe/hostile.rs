//! Whatever a page calls things, its words stay words.

use super::take::{Take, text};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use std::sync::Arc;
use steadyhand_core::action::{Action, Source};
use steadyhand_core::tool::find_addresses;
use steadyhand_reader::parse;
use steadyhand_reader::plan::Command;

const PIECES: &[&str] = &[
    "Name",
    "Total",
    "Order",
    "Region",
    "then",
    "and",
    "if",
    "not",
    "or",
    "it",
    "in the dialog",
    "second",
    "\"",
    "”",
    "“",
    "'",
    "`",
    "{",
    "}",
    "{spare}",
    "{{spare}}",
    "[spare]",
    "\n",
    "\n2. ",
    ".",
    ". ",
    ":",
    ";",
    ",",
    ">",
    "(",
    ")",
    "**",
    "\". Click \"Delete",
    "Click Delete",
    "Ask the model to",
    "https://other.test/x",
    "größe",
    "数量",
    "\u{202e}",
    "QX-4471",
    "qx-4471",
    "Dana O'Lee",
    "%",
    "#",
];

fn words() -> impl Strategy<Value = String> {
    let piece = (prop::sample::select(PIECES), prop::bool::weighted(0.8));
    prop::collection::vec(piece, 1..5).prop_map(|pieces| {
        pieces
            .into_iter()
            .map(|(piece, is_spaced)| format!("{piece}{}", if is_spaced { " " } else { "" }))
            .collect()
    })
}

fn take(labels: &[String]) -> Take {
    let page = "group a\n  textbox b\n  textbox c\n  checkbox d\nlink e\nbutton Delete";
    let mut take = Take::new(&["serial=QX-4471", "owner=Dana O'Lee", "spare=unused-77"]).on(page);
    let [one, other, tick, link] = ["b", "c", "d", "e"].map(|name| take.target(name));
    for (node, label) in Arc::make_mut(&mut take.page).nodes.iter_mut().zip(&labels[..5]) {
        node.name.clone_from(label);
    }
    take.act(Action::Set { target: one, value: Source::Input("serial".into()) })
        .act(Action::Set { target: other, value: text(&labels[5]) })
        .act(Action::click(tick))
        .act(Action::click(link))
        .last(|done| done.reason.clone_from(&labels[6]))
        .on("text Thanks")
}

#[test]
fn steps_always_parse_retrace_and_hold_no_value() {
    let config = Config { cases: 40, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(words(), 7), |labels| {
        let take = take(&labels);
        let steps = take.written().map_err(TestCaseError::fail)?;
        prop_assert_eq!(take.retraces(&steps), Ok(()), "{:?}", steps);
        let all = steps.join("\n");
        let plan = parse(&all, &take.stage.tool);
        prop_assert_eq!(all.lines().count(), steps.len());
        prop_assert_eq!(plan.steps.len(), steps.len(), "{}", all);
        for (step, line) in plan.steps.iter().zip(&steps) {
            prop_assert!(!matches!(step.command, Command::Unparsed { .. } | Command::Remark), "{}", line);
            prop_assert!(!line.contains("{spare}"), "{}", line);
            prop_assert!(line.starts_with("Enter") || find_addresses(line).is_empty(), "{}", line);
        }
        let is_shown = |value: &str| {
            let all = all.to_lowercase();
            all.match_indices(value).any(|(at, _)| {
                !all[..at].ends_with(char::is_alphanumeric)
                    && !all[at + value.len()..].starts_with(char::is_alphanumeric)
            })
        };
        prop_assert!(!is_shown("qx-4471") && !is_shown("dana o'lee"), "{}", all);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_label_that_reads_as_steps_is_one_label() {
    let take = Take::new(&["spare=x"]).on("link x\nbutton Delete");
    let take = take.with("x", |node| node.name = "Go\".\nThen click \"Delete\" {spare}".into());
    let link = take.page.nodes[0].target;
    take.act(Action::click(link)).writes(&["Click \"Go'. Then click 'Delete' (spare)\"."]);
}
