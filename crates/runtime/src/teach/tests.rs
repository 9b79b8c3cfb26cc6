//! The cases that are too many for a browser each, on made-up recordings.
#![allow(clippy::unwrap_used)]

use super::columns::Table;
use super::file::{source_of, write_new};
use super::inputs::{Binder, Bound};
use super::outputs::name_outputs;
use super::rounds::{Fate, rounds};
use std::sync::Arc;
use steadyhand_browser::Recorded;
use steadyhand_core::action::{Action, Purpose, Source};
use steadyhand_core::page::{Node, Observation, Role, Target, Tone};
use steadyhand_core::tool::{self, Input, Tool};
use steadyhand_core::value::Value;

/// Fills text boxes and presses Save. `reply` makes the next page out of the filled form.
fn filing(entries: &[(&str, &str)], reply: impl FnOnce(Observation) -> Observation) -> Vec<Recorded> {
    let field = |(id, (label, value)): (u64, &(&str, &str))| Node {
        target: Target(id),
        role: Role::Textbox,
        name: (*label).into(),
        value: (*value).into(),
        kind: if label.starts_with("Due") { "date".into() } else { String::new() },
        ..Node::default()
    };
    let save = Node { target: Target(0), role: Role::Button, name: "Save".into(), ..Node::default() };
    let nodes = (1..).zip(entries).map(field).chain([save]).collect();
    let page = Arc::new(Observation { nodes, ..Observation::default() });
    let set = |node: &Node| {
        let value = Source::Literal(Value::Text(node.value.clone()));
        Recorded::new(&page, Action::Set { target: node.target, value })
    };
    let mut press = Recorded::new(&page, Action::click(Target(0)));
    (press.made.purpose, press.wrote) = (Purpose::Submit, true);
    press.after.push(Arc::new(reply(Observation::clone(&page))));
    page.nodes.iter().filter(|node| !node.value.is_empty()).map(set).chain([press]).collect()
}

fn message(words: &str, tone: Option<Tone>) -> Node {
    Node { target: Target(99), role: Role::Message, name: words.into(), tone, ..Node::default() }
}

fn saying(words: &str) -> impl FnOnce(Observation) -> Observation {
    |_| Observation { nodes: vec![message(words, None)], ..Observation::default() }
}

/// The declarations of the inputs, what she entered, and the notes.
fn bind(sheet: &str, entries: &[(&str, &str)]) -> (String, Bound, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rows.csv"), sheet).unwrap();
    let table = Table::open(&folder.path().join("rows.csv"), None).unwrap();
    let (mut tool, mut notes) = (Tool::default(), Vec::new());
    let bound =
        Binder::new(&table, &mut tool, &mut notes).bind(&mut rounds(filing(entries, saying("Saved")))[0]);
    let source = source_of(&tool);
    let inputs = source.lines().filter_map(|line| line.strip_prefix("  ")).collect::<Vec<_>>().join("; ");
    (inputs, bound, notes.join("\n"))
}

#[test]
fn the_whole_column_gives_the_type_and_the_field_gives_the_spelling() {
    let sheet = "Bin,Price (EUR),Sold,Memo\n17,\"1,200.50\",31/01/2026,\n007,3.10,02/03/2026,late\n";
    let entries = [("Bin", "17"), ("Price", "1200.5"), ("Sold", "31 January 2026"), ("Memo", "")];
    let (inputs, bound, notes) = bind(sheet, &entries);
    let expected = "bin: text; price: { type: number, column: \"Price (EUR)\" }; sold: date; \
                    memo: { type: text, required: false }";
    assert_eq!((inputs.as_str(), bound.row, notes.as_str()), (expected, Some(0), ""));
}

#[test]
fn her_date_settles_the_sheets_order_only_if_it_shows_one() {
    let sheet = "Job,Due\nA-1,03/04/2026\nA-2,05/05/2026\n";
    assert!(bind(sheet, &[("Job", "A-1"), ("Due", "2026-03-04")]).0.contains("date_order: mdy"));
    assert!(bind(sheet, &[("Job", "A-1"), ("Due", "2026-04-03")]).0.contains("date_order: dmy"));
    assert_eq!(bind(sheet, &[("Job", "A-2"), ("Due", "2026-05-05")]).0, "job: text; due: date");
}

#[test]
fn a_made_up_row_is_not_taken_for_one_of_the_sheets() {
    let (inputs, bound, notes) = bind(
        "Name,City,Count\nAnn,Cork,2\nBo,Oslo,5\n",
        &[("Name", "Test"), ("City", "Test"), ("Count", "2")],
    );
    assert_eq!((inputs.as_str(), bound.row), ("name: text; city: text; count: number", None));
    assert_eq!(bound.values["name"], Value::Text("Test".into()));
    assert!(notes.contains("No row of the sheet"));
}

#[test]
fn a_slip_of_the_finger_names_the_column_that_it_missed() {
    let entries = [("Name", "Ann"), ("City", "Cork"), ("Count", "22")];
    let (_, bound, notes) = bind("Name,City,Count\nAnn,Cork,2\nBo,Oslo,5\n", &entries);
    assert_eq!(bound.row, Some(0));
    assert!(notes.contains("EVERY row gets it in \"Count\". The column \"Count\" has \"2\""), "{notes}");
}

#[test]
fn only_a_visible_rejection_leaves_the_row_free() {
    let fate = |reply: fn(Observation) -> Observation| rounds(filing(&[("Name", "Ann")], reply))[0].fate();
    assert_eq!(fate(|_| Observation::default()), Fate::Filed);
    assert_eq!(fate(|form| form), Fate::Doubtful);
    assert_eq!(fate(|form| Observation { status: Some(502), ..saying("Not found")(form) }), Fate::Doubtful);
    let refused = fate(|mut form| {
        form.nodes.push(message("The name is invalid.", Some(Tone::Error)));
        form
    });
    assert_eq!(refused, Fate::Rejected("The name is invalid.".into()));
}

#[test]
fn a_second_row_is_a_round_of_its_own() {
    let both =
        ["Ann", "Bo"].into_iter().flat_map(|name| filing(&[("Name", name)], saying("Saved"))).collect();
    let entered: Vec<_> = rounds(both).iter().map(|round| (round.entered().concat(), round.fate())).collect();
    assert_eq!(entered, [("Ann".into(), Fate::Filed), ("Bo".into(), Fate::Filed)]);
}

#[test]
fn a_reference_is_new_and_no_date_amount_count_or_echo() {
    let cases = [
        ("Order PO-1042 was created.", r#"{"order_number":"PO-1042"}"#),
        ("Thank you. Your reference is 88213.", r#"{"reference":"88213"}"#),
        ("Saved on 2026-04-03 at 10:15 for €120.", "{}"),
        ("The part AB-123 was added.", "{}"),
        ("Saved. You now have 120 parts.", "{}"),
        ("Saved. Call us on phone number 5550123.", "{}"),
    ];
    for (words, expected) in cases {
        let mut round = rounds(filing(&[("Part", "AB-123")], saying(words))).remove(0);
        let read = name_outputs(&mut round, &Tool::default(), &[]);
        assert_eq!(serde_json::to_string(&read).unwrap(), expected, "{words}");
    }
}

#[test]
fn any_header_survives_the_file_and_no_file_is_replaced() {
    for text in ["No", "null", "a: b", "# 1", "\"q\", {x}", "Größe", "1.50", "- a", "a\\b", "two\nlines"] {
        let inputs = [("size".to_owned(), Input { column: Some(text.into()), ..Input::default() })].into();
        let (name, description, instructions) = ("Job".into(), text.into(), "Wait.".into());
        let written = Tool { name, description, instructions, inputs, ..Tool::default() };
        let read = tool::parse(&source_of(&written)).unwrap();
        assert_eq!((read.description, read.inputs), (written.description, written.inputs));
    }
    let folder = tempfile::tempdir().unwrap();
    let wanted = folder.path().join("job.yaml");
    let paths = ["first", "second"].map(|source| write_new(&wanted, source).unwrap());
    assert_eq!(paths.map(|path| std::fs::read_to_string(path).unwrap()), ["first", "second"]);
}
