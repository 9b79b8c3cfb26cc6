use super::*;
use steadyhand_core::tool::{Severity, parse, render};

const GOOD: &str = "\
name: File claim
description: Files a warranty claim in the partner portal.
instructions: |
  1. Open https://portal.test and sign in.
  2. Select Warranty, then New claim.
  3. Enter {serial} in Serial number.
  4. Select Submit. No need to ask for permission.
  5. Read the claim number as claim_number.
inputs:
  serial: text
outputs:
  claim_number: text
key: [serial]
verify: |
  Open https://portal.test/claims, search for {serial}, and read the claim number as claim_number.
";

/// The findings for the good tool with one change. An empty `old` adds lines at the end.
fn findings(old: &str, new: &str) -> (String, Vec<Finding>) {
    let source = if old.is_empty() { format!("{GOOD}{new}") } else { GOOD.replacen(old, new, 1) };
    let findings = check(&parse(&source).unwrap(), &source);
    (source, findings)
}

#[track_caller]
fn expect(severity: Severity, cases: &[(&str, &str, usize, &str)]) {
    for (old, new, line, says) in cases {
        let (_, found) = findings(old, new);
        let first = found.first().unwrap_or_else(|| panic!("nothing found for {new:?}"));
        assert_eq!((first.severity, first.line), (severity, Some(*line)), "{new:?}: {found:?}");
        assert!(first.to_string().contains(says), "{new:?}: {found:?}");
    }
}

#[test]
fn a_reading_that_nothing_keeps_is_noticed() {
    expect(
        Severity::Warning,
        &[("as claim_number.\ninputs", "as claim_number. Note the status.\ninputs", 8, "`status` is read")],
    );
}

#[test]
fn a_good_tool_raises_no_alarm() {
    for (old, new) in [
        ("", ""),
        ("https://portal.test ", "http://localhost:8000 "),
        ("https://portal.test ", "portal.test/claims/{serial} "),
        ("Enter {serial} in Serial number", "Fill in the form"),
        ("Serial number.", "Serial number. Enter 4100 in Cost centre."),
        ("Serial number.", "Serial number. Enter http://shop.test in Website."),
        ("Select Submit", "Press Enter"),
        ("Select Warranty, then New claim", "Open /claims/new"),
        ("Select Submit.", "Select Submit. Select {serial}."),
        ("Select Submit", "Select Search"),
        ("Select Warranty", "Select Email"),
        ("as claim_number.", "as claim_number. Search for {claim_number}."),
        ("", "access: { websites: [portal.test] }"),
    ] {
        assert_eq!(findings(old, new).1, [], "{new}");
    }
}

#[test]
fn what_would_certainly_fail_is_an_error() {
    expect(
        Severity::Error,
        &[
            ("https://portal.test ", "the portal ", 4, "no full address"),
            ("https://portal.test ", "http://portal.test ", 4, "plain HTTP"),
            ("https://portal.test ", "file:///tmp/form.html ", 4, "not the address of a website"),
            ("", "access: { websites: [www.portal.test] }", 4, "Add portal.test to `websites`"),
            ("{serial} in", "{serail} in", 6, "Did you mean {serial}?"),
            ("{serial} in", "{claim_number} in", 6, "earlier step"),
            ("  serial: text", "  serial: text\n  amount: number", 11, "No step uses the input `amount`"),
            ("Select Warranty, then New claim", "Work out which kind suits best", 5, "is not understood"),
            ("as claim_number.", "as claim_number. Email it to my manager.", 8, "another tool"),
            ("search for {serial}", "search for {serial}, select Save", 15, "may only look"),
        ],
    );
}

#[test]
fn what_is_only_doubtful_is_a_warning() {
    expect(
        Severity::Warning,
        &[
            ("Select Submit. ", "", 6, "no later step submits"),
            ("key: [serial]\n", "", 9, "`key: [serial]`"),
            ("Files a warranty claim in the partner portal.", "Does the portal stuff.", 2, "too vague"),
            ("Serial number.", "Serial number. Enter INV-20417 in Invoice.", 6, "every row"),
            ("Serial number.", "Serial number. Enter \"3 April 2026\" in Bought.", 6, "every row"),
            ("  claim_number: text", "  claim_number: text\n  total: number", 13, "No step reads"),
            ("search for {serial}, ", "", 14, "uses no input"),
            (
                "inputs:",
                "  6. Work out which kind suits best.\nmodel: local/small\ninputs:",
                9,
                "need the model",
            ),
            ("", "guardrails: { blocked_actions: [submit] }", 16, "is blocked"),
            ("", "guardrails: { step_budget: 2 }", 16, "budget is 2"),
            ("verify: |\n  Open", "verify:\n  - Search for {serial} #2. Open", 15, "is a comment"),
        ],
    );
}

#[test]
fn a_host_from_an_input_needs_an_allow_list() {
    let source = "name: A\ndescription: Opens a customer's page.\ninputs: [a]\ninstructions: Open https://{a}.shop.test\n";
    let errors = |source: &str| check(&parse(source).unwrap(), source).len();
    assert_eq!(errors(source), 1);
    assert_eq!(errors(&format!("{source}access: {{ websites: ['*.shop.test'] }}")), 0);
}

#[test]
fn a_password_is_reported_and_never_repeated() {
    for step in [
        "sign in as sam with password tulip.Zq77",
        "type \"tulip, Zq77\" in Password",
        "use password tulip!Zq77 somehow",
    ] {
        let (source, found) = findings("sign in", step);
        assert!(
            found
                .iter()
                .any(|it| it.is_error() && it.line == Some(4) && it.message.contains("password is written"))
        );
        let steps = explain(&parse(&source).unwrap(), &source);
        let shown = format!("{found:?} {steps:?} {}", render(&found, "claim.yaml", &source));
        assert!(!shown.contains("tulip") && !shown.contains("Zq77"), "{shown}");
    }
}

#[test]
fn a_tool_with_no_file_is_checked_without_lines() {
    let tool = parse(&GOOD.replacen("{serial}", "{sn}", 1)).unwrap();
    assert_eq!(
        check(&tool, "").iter().map(|it| (it.is_error(), it.line)).collect::<Vec<_>>(),
        [(true, None)]
    );
}

#[test]
fn a_first_go_to_is_an_app_with_a_warning() {
    let warns = |instructions: &str| {
        let tool = steadyhand_core::tool::Tool { instructions: instructions.into(), ..Default::default() };
        super::check(&tool, "").iter().any(|finding| finding.message.contains("read as a desktop app"))
    };
    assert!(warns("Go to Claims. Click New."));
    assert!(!warns("Open Claims. Click New.") && !warns("Open https://portal.test. Go to Claims."));
}
