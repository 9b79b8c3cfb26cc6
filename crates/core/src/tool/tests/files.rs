use super::super::reading::{ACCESS, GUARDRAILS, INPUT, OUTPUT, SUPERVISION, TOP};
use super::*;
use proptest::prelude::*;

#[track_caller]
fn refused(text: &str, line: Option<usize>, says: &str) {
    let findings = parse(text).unwrap_err();
    assert_eq!(findings[0].line, line, "{text}: {findings:?}");
    assert!(findings[0].to_string().contains(says), "{text}: {findings:?}");
}

#[test]
fn the_example_reads_as_written() {
    let tool = parse(EXAMPLE).unwrap();
    assert_eq!(tool.model, None);
    assert!(tool.instructions.starts_with("1. Open") && tool.instructions.ends_with("as claim_number."));
    assert_eq!(tool.inputs["purchase_date"], Input { kind: InputType::Date, ..Input::default() });
    assert!(!tool.inputs["notes"].required && tool.outputs["claim_number"].required);
    assert_eq!(tool.key, ["serial_number", "purchase_date"]);
    assert_eq!(tool.credentials, Some(vec!["Partner portal".to_owned()]));
    assert_eq!(tool.supervision.reviewers, ["ops@example.com"]);
}

#[test]
fn what_is_left_out_is_safe() {
    let tool = tool("access:\n  enforce_https:\nguardrails:\n");
    assert!(tool.enabled && tool.access.enforce_https);
    assert_eq!((tool.guardrails.step_budget, tool.supervision.timeout.as_secs()), (100, 7200));
    assert_eq!(tool.websites(), ["portal.test".parse().unwrap()]);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let expected = parse(EXAMPLE).unwrap();
    let json = serde_json::to_string_pretty(&expected).unwrap();
    assert_eq!(serde_json::from_str::<Tool>(&json).unwrap(), expected);
    for text in [
        format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n")),
        EXAMPLE.replace('\n', "\r"),
        format!("---\n{EXAMPLE}...\n"),
        format!("{EXAMPLE}---\n"),
        format!("```yaml\n{EXAMPLE}```\n"),
        EXAMPLE.replace(": ", ":\u{a0}"),
        EXAMPLE.replace("builtin", "ｂｕｉｌｔｉｎ"),
        EXAMPLE.replace("\n  ", "\n    "),
        json.replace("  ", "\t"),
        json,
    ] {
        assert_eq!(parse(&text).as_ref(), Ok(&expected), "{text}");
    }
}

#[test]
fn other_spellings_mean_the_same() {
    for (typed, proper) in [
        ("inputs: [a, b]", "inputs: {a: text, b: text}"),
        ("inputs:\n  a:\n  b: String", "inputs: {a: text, b: text}"),
        ("inputs:\n- a: integer\n- name: bool", "inputs: {a: number, name: boolean}"),
        ("inputs:\n- name: a\n  required: No", "inputs: {a: {type: text, required: false}}"),
        (
            "inputs: {Serial No: text, b: date}\nkey: serial_no, B",
            "inputs: {Serial No: text, b: date}\nkey: [Serial No, b]",
        ),
        (
            "inputs: {a: &x {type: date}, b: {<<: *x, sensitive: yes}}",
            "inputs: {a: date, b: {type: date, sensitive: true}}",
        ),
        ("outputs: {t: {columns: [a]}}", "outputs: {t: {type: table, columns: {a: text}}}"),
        ("access: {websites: 'https://A.test/x'}", "access: {websites: [a.test]}"),
        (
            "guardrails: {blocked_actions: Submit, step_budget: '5'}",
            "guardrails: {blocked_actions: [submit], step_budget: 5}",
        ),
        ("verify:\n  - Open {a}.\n  - Note: be quick", "verify: |\n  - Open {a}.\n  - Note: be quick"),
    ] {
        assert_eq!(tool(typed), tool(proper), "{typed}");
    }
    for (typed, seconds) in
        [("90s", 90), ("30m", 1800), ("2 Hours", 7200), ("1h30m", 5400), ("1.5h", 5400), ("1 day", 86400)]
    {
        assert_eq!(tool(&format!("supervision:\n  timeout: {typed}")).supervision.timeout.as_secs(), seconds);
    }
}

#[test]
fn values_stay_text() {
    let tool = tool("inputs:\n  c:\n    values: {NO: Norway, 007: 1.10, null: no}");
    let values: Vec<_> = tool.inputs["c"].values.iter().map(|(from, to)| format!("{from}={to}")).collect();
    assert_eq!(values, ["NO=Norway", "007=1.10", "null=no"]);
}

#[test]
fn a_fault_names_its_line_and_the_fix() {
    for (rest, line, says) in [
        ("guardrail: {}", 4, "Did you mean `guardrails`?"),
        ("websites: [a.test]", 4, "It belongs under `access:`"),
        ("access:\n  step-budget: 3", 5, "`step_budget`? It belongs under `guardrails:`"),
        ("access:\n  websites: []", 5, "is empty"),
        ("access:\n  websites:", 5, "is empty"),
        ("access:\n  websites:\n    - a.test\n    - portal.*", 7, "can match no host"),
        ("access:\n  websites: [*.a.test]", 5, "in quotes"),
        ("access: [a.test]", 4, "Keys with values"),
        ("access:\n\tstrict: true", 5, "tab"),
        ("access:\n\u{a0}\u{a0}strict: true", 5, "no-break"),
        ("guardrails:\n  blocked_actions: [sumbit]", 5, "Did you mean `submit`?"),
        ("guardrails:\n  step_budget: 0", 5, "1 or more"),
        ("guardrails:\n  reads: [lookup]", 5, "POST /lookup"),
        ("supervision:\n  timeout: 120", 5, "unit"),
        ("inputs:\n  a: nmber", 5, "Did you mean `number`?"),
        ("inputs:\n  a: {requried: false}", 5, "Did you mean `required`?"),
        ("inputs:\n  a: text\n  key: [a]", 6, "top level"),
        ("inputs:\n  Serial No: text\n  serial_no: text", 6, "twice"),
        ("inputs:\n  a:text", 5, "a space"),
        ("inputs: [serial]\nkey: [serail]", 5, "Did you mean `serial`?"),
        ("inputs: {a: {required: false}}\nkey: a", 5, "optional"),
        ("outputs:\n  Status: text", 5, "site_status"),
        ("name: Again", 4, "twice"),
        ("enabled: maybe", 4, "true, false"),
        ("verify: {serial} is in the list", 4, "needs quotes"),
        ("verify:\n  - {serial}", 5, "needs quotes"),
        ("use_case: Claims: new", 4, "colon"),
        ("---\nname: Second", 5, "one tool"),
    ] {
        refused(&format!("{HEAD}{rest}\n"), Some(line), says);
    }
    refused("", None, "empty");
    refused("name: A\ninstructions: Open a.test", None, "no `description`");
    assert_eq!(parse(&HEAD.replace("instructions", "steps")).unwrap_err().len(), 1);
}

#[test]
fn a_finding_is_shown_with_its_line_but_never_a_password() {
    let text = format!("{HEAD}password: tulip-77\r\n");
    assert_eq!(
        render(&parse(&text).unwrap_err(), "claim.yaml", &text),
        "error: `password` is not a key that can stand here.\n  in claim.yaml, line 4\n     4 | password: ********\n  \
         hint: Keep sign-ins out of the file. Store one with `steadyhand credentials add`."
    );
}

#[test]
fn limits_are_stated() {
    refused(&"#".repeat(MAX_BYTES + 1), None, "1 MB");
    refused(&format!("{HEAD}key: {}{}", "[".repeat(40), "]".repeat(40)), Some(4), "too deeply");
    let doubling: String =
        (1..12).map(|n| format!(", &a{n} [{}]", format!("*a{}, ", n - 1).repeat(9))).collect();
    refused(&format!("{HEAD}key: [&a0 x{doubling}]"), Some(4), "too often");
    let many: String = (0..20_000).map(|n| format!("      code{n}: Name {n}\n")).collect();
    assert_eq!(tool(&format!("inputs:\n  a:\n    values:\n{many}")).inputs["a"].values.len(), 20_000);
}

#[test]
fn a_step_is_traced_to_its_line() {
    for (steps, line) in [
        ("|  # Save first\n  Open it.\n\n  Save it.", 6),
        (">\n  Open it.\n  Save it.", 5),
        ("\n  - Open it.\n  # then\n  - 'Save it.'", 6),
        ("\"Open \\\"it\\\".\n  Save it.\"", 4),
        ("Open it. Save it.", 3),
    ] {
        for ending in ["\n", "\r\n"] {
            let text = format!("name: A\ndescription: B\ninstructions: {steps}\n").replace('\n', ending);
            let offset = parse(&text).unwrap().instructions.find("Save").unwrap();
            assert_eq!(Outline::of(&text).text_lines("instructions").line_at(offset), Some(line), "{text}");
        }
    }
    assert_eq!(Outline::of(EXAMPLE).line(&["inputs", "amount"]), Some(13));
    assert_eq!(Outline::of("").text_lines("instructions").line_at(0), None);
}

#[test]
fn the_schema_has_the_keys_that_are_read() {
    let schema = schema();
    let part = |name: &str| &schema["definitions"][name];
    for (level, described) in [
        (TOP, &schema),
        (ACCESS, part("Access")),
        (GUARDRAILS, part("Guardrails")),
        (SUPERVISION, part("Supervision")),
        (INPUT, part("Input")),
        (OUTPUT, part("Output")),
    ] {
        assert_eq!(described["properties"].as_object().unwrap().keys().collect::<Vec<_>>(), level.keys);
    }
    assert_eq!(schema["required"], serde_json::json!(["name", "description", "instructions"]));
    let kinds = part("ActionKind")["oneOf"][0]["enum"].to_string();
    assert_eq!(
        tool(&format!("guardrails: {{blocked_actions: {kinds}}}")).guardrails.blocked_actions.len(),
        13
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_read_or_explained(
        damage in prop::collection::vec((0..EXAMPLE.len(), 0..6_usize, "[\\[\\]{}:,#&*!|>'\"\t\r\n é\u{feff}-]{0,3}"), 1..4),
    ) {
        let mut letters: Vec<char> = EXAMPLE.chars().collect();
        for (at, removed, typed) in damage {
            letters.splice(at.min(letters.len())..(at + removed).min(letters.len()), typed.chars());
        }
        let text = String::from_iter(letters);
        match parse(&text) {
            Ok(tool) => {
                prop_assert!(Outline::of(&text).text_lines("instructions").line_at(0).is_some());
                prop_assert_eq!(from_json(&serde_json::to_value(&tool).unwrap()), Ok(tool));
            }
            Err(findings) => prop_assert!(render(&findings, "t.yaml", &text).contains("hint: ")),
        }
    }
}
