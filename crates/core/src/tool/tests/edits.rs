use super::super::edit::*;
use super::*;
use proptest::prelude::*;

#[track_caller]
fn check(before: &str, edit: impl Fn(&str) -> crate::Result<String>, after: &str) {
    for (mark, ending) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let file = |rest: &str| format!("{mark}# Mine\n{HEAD}{rest}").replace('\n', ending);
        assert_eq!(edit(&file(before)), Ok(file(after)));
    }
}

#[test]
fn a_key_is_added_or_replaced() {
    let set = |text: &str| set_key(text, &["a".to_owned(), "b".to_owned()]);
    check("inputs: [a, b] # two", set, "inputs: [a, b] # two\nkey: [a, b]");
    check("key: a # one\ninputs: [a, b]\n", set, "key: [a, b] # one\ninputs: [a, b]\n");
    check("key: # none\ninputs: [a, b]\n", set, "key: [a, b] # none\ninputs: [a, b]\n");
    check("key: [ ]\ninputs: [a, b]\n", set, "key: [a, b]\ninputs: [a, b]\n");
    check("key:\n- b\ninputs: [a, b]\n", set, "key:\n- a\n- b\ninputs: [a, b]\n");
    check(
        "inputs: [a, b]\nverify: |\n  Look.\n\n",
        set,
        "inputs: [a, b]\nverify: |\n  Look.\nkey: [a, b]\n\n",
    );
}

#[test]
fn a_website_joins_those_already_allowed() {
    let add = |text: &str| add_website(text, &"*.sso.test".parse().unwrap());
    check("", add, "access:\n  websites: [portal.test, \"*.sso.test\"]\n");
    check("access:\n", add, "access: { websites: [portal.test, \"*.sso.test\"] }\n");
    check("access: {strict: yes}", add, "access: {strict: yes, websites: [portal.test, \"*.sso.test\"]}");
    check("access:\n  websites: a.test", add, "access:\n  websites: [a.test, \"*.sso.test\"]");
    check("access:\n  websites: ['a.test'] # x", add, "access:\n  websites: ['a.test', \"*.sso.test\"] # x");
    check(
        "access:\n  websites:\n  - a.test # x\n",
        add,
        "access:\n  websites:\n  - a.test # x\n  - \"*.sso.test\"\n",
    );
    check("access: {websites: '*.sso.test'}", add, "access: {websites: '*.sso.test'}");
}

#[test]
fn a_read_is_added() {
    let add = |text: &str| add_read(text, &"POST /find op=x".parse().unwrap());
    check("guardrails:\n    reads: []\n", add, "guardrails:\n    reads: [POST /find op=x]\n");
    check(
        "guardrails:\n    step_budget:\n",
        add,
        "guardrails:\n    step_budget:\n    reads: [POST /find op=x]\n",
    );
}

#[test]
fn a_short_input_grows_into_the_long_form() {
    let column = |text: &str| set_column(text, "a", "S/N #");
    check("inputs:\n  a: date # x\n", column, "inputs:\n  a: { type: date, column: \"S/N #\" } # x\n");
    check("inputs: [a, b]", column, "inputs: [{ a: { type: text, column: \"S/N #\" } }, b]");
    check("inputs:\n- name: a\n", column, "inputs:\n- name: a\n  column: \"S/N #\"\n");
    let value = |text: &str| add_value(text, "a", "NO", "Norway");
    check(
        "inputs:\n  a:\n    type: text\n",
        value,
        "inputs:\n  a:\n    type: text\n    values:\n      \"NO\": Norway\n",
    );
    let order = |text: &str| set_date_order(text, "a", DateOrder::Dmy);
    check("inputs:\n  a: {date_order: mdy}", order, "inputs:\n  a: {date_order: dmy}");
}

#[test]
fn an_edit_that_would_change_more_is_refused() {
    let text = format!("{HEAD}inputs: {{a: &same {{type: text}}, b: *same}}");
    let message = set_column(&text, "a", "Serial").unwrap_err().message;
    assert!(message.contains(r#"{"column":"Serial"} to the input `a`"#), "{message}");
    assert!(set_key(&text, &["c".to_owned()]).is_err());
}

proptest! {
    #![proptest_config(Config { cases: 64, ..seeded() })]

    #[test]
    fn any_answer_is_saved_exactly(
        answers in prop::collection::vec(("[!-~é]([ -~\n]{0,6}[!-~])?", "\\PC{0,6}x"), 1..4),
        input in prop::sample::select(vec!["amount", "notes"]),
        as_json: bool,
    ) {
        let json = serde_json::to_string_pretty(&parse(EXAMPLE).unwrap()).unwrap();
        let mut text = if as_json { json } else { EXAMPLE.to_owned() };
        for (from, to) in &answers {
            text = set_column(&add_value(&text, input, from, to).unwrap(), input, from).unwrap();
            let saved = &parse(&text).unwrap().inputs[input];
            prop_assert_eq!((saved.column.as_ref(), saved.values[from].as_str()), (Some(from), to.trim()));
        }
        if as_json {
            prop_assert!(serde_json::from_str::<Tool>(&text).is_ok());
        } else {
            prop_assert!(EXAMPLE.lines().filter(|line| !line.contains(input)).all(|line| text.contains(line)));
        }
    }
}
