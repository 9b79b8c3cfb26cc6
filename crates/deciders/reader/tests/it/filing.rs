//! Which field gets which value, which press counts as filing, and what is read afterwards.

use crate::stage::{Stage, decide, page, table, told};
use steadyhand_core::decider::{Decider, Decision, Turn};
use steadyhand_core::{Code, Problem};

const FORM: &str = "form\n textbox Serial number\n textbox Amount\n button Save";
const DONE: &str = "message Saved.";

fn claim(steps: &str) -> Stage {
    Stage::new(steps, &["serial=S-1", "amount=5"])
}

#[test]
fn a_press_is_a_submit_only_where_it_files_something() {
    let fills = "Serial number={serial}, Amount={amount}";
    for opener in ["link Add claim | to=/new", "button Create invoice", "button Submit a claim", "button New"]
    {
        let label = opener.split(" | ").next().unwrap().split_once(' ').unwrap().1;
        let stage = claim(&format!("Click {label}, fill in the form and click Save."));
        assert_eq!(stage.play(&[opener, FORM, DONE]), format!("{label}, {fills}, Save!$, finish"));
    }
    let next = FORM.replace("Save", "Next");
    assert_eq!(
        claim("Fill in the form, click Next, then Confirm.").play(&[&next, "button Confirm", DONE]),
        format!("{fills}, Next?, Confirm!$, finish")
    );
    let odd = FORM.replace("Save", "Make it so").replace("Make", "Do");
    let steps = "Fill in the form, click \"Do it so\", then go to the Claims page.";
    let pages = [&odd, "link Claims | to=/claims", DONE];
    assert_eq!(claim(steps).play(&pages), format!("{fills}, Do it so?$, Claims, finish"));
    assert_eq!(claim(steps).keyed(&["serial"]).play(&pages), format!("{fills}, Do it so!$, Claims, finish"));
    assert_eq!(
        claim("Fill in the form and press Enter.").play(&[FORM, DONE]),
        format!("{fills}, Enter?$, finish")
    );
}

#[test]
fn looking_up_is_never_a_submit() {
    let search = "form\n textbox Search | kind=search\n button Go";
    for steps in ["Search for {serial}.", "Type {serial} in the search box and click Go."] {
        assert_eq!(
            Stage::new(steps, &["serial=S-1"]).keyed(&["serial"]).play(&[search, DONE]),
            "Search={serial}, Go, finish"
        );
    }
    let calculator = FORM.replace("Save", "Calculate");
    assert!(
        claim("Fill in the form and click Calculate.")
            .play(&[&calculator, DONE])
            .ends_with("Calculate, finish")
    );
}

#[test]
fn an_input_with_no_field_stops_the_row_unless_it_is_only_a_key() {
    let stage = Stage::new("Fill in the form and save.", &["serial=S-1", "amount=5", "colour=red", "notes="]);
    let (log, problem) = stage.play_with(&mut stage.reader(), &[&format!("{FORM}\n textbox Finish")]);
    assert_eq!(log, "Serial number={serial}, Amount={amount}, TARGET_NOT_FOUND");
    assert!(
        ["{colour}", "\"Finish\"", "Nothing was filed"].iter().all(|words| problem
            .as_ref()
            .unwrap()
            .message
            .contains(words))
    );
    let stage = stage.keyed(&["colour"]);
    assert!(stage.play(&[FORM, DONE]).ends_with("Save!$, finish"));
    assert!(stage.play(&[&format!("{FORM}\n textbox Finish | required")]).ends_with("TARGET_NOT_FOUND"));
}

#[test]
fn labels_bind_by_their_words_and_never_by_a_guess() {
    let cases = [
        ("purchase_date", "Date of purchase/Delivery date", Some("Date of purchase")),
        ("purchase_date", "Purchased on/Date", Some("Purchased on")),
        ("po_number", "Purchase order #/Order date", Some("Purchase order #")),
        ("email", "E-mail address/Address", Some("E-mail address")),
        ("customer_name", "Customer/Customer email", Some("Customer")),
        ("zip", "Postal code/Country code", Some("Postal code")),
        ("fault_description", "Describe the problem/Model", Some("Describe the problem")),
        ("unitPrice", "Price per unit/Total price", Some("Price per unit")),
        ("supplier", "Vendor/Customer", Some("Vendor")),
        ("address_2", "Address line 1/Address line 2", Some("Address line 2")),
        ("date", "Start date/End date", None),
        ("start_date", "End date/Title", None),
        ("customer_name", "Customer email/Product name", None),
        ("invoice_number", "Invoice date/Phone number", None),
    ];
    for (input, labels, expected) in cases {
        let form: String = labels.split('/').map(|label| format!("textbox {label}\n")).collect();
        let log = Stage::new("Fill in the form and click Save.", &[&format!("{input}=x")])
            .play(&[&format!("{form}button Save"), DONE]);
        assert_eq!(
            log,
            expected
                .map_or("TARGET_NOT_FOUND".into(), |label| format!("{label}={{{input}}}, Save!$, finish")),
            "{input}"
        );
    }
}

#[test]
fn a_label_is_never_taken_for_one_that_does_more() {
    for (asked, offered) in [
        ("Save", "Save and pay"),
        ("Claims", "Delete claims"),
        ("Save as draft", "Save"),
        ("Approve", "Do not approve"),
        ("INV-10", "INV-100"),
    ] {
        assert_eq!(
            Stage::new(&format!("Click {asked}."), &[]).play(&[&format!("button {offered}")]),
            "TARGET_NOT_FOUND",
            "{asked}"
        );
    }
    assert_eq!(
        Stage::new("Click Orders.", &[]).play(&["link Orders | to=/a\nlink Orders | to=/b"]),
        "TARGET_AMBIGUOUS"
    );
    assert_eq!(
        Stage::new("Click Orders.", &[]).play(&["link Orders | to=/a\nlink Orders | to=/a"]),
        "Orders, finish"
    );
}

#[test]
fn a_step_that_is_not_understood_stops_the_run_before_anything_is_done() {
    assert_eq!(claim("Fill in the form. Click Save. Email Bob.").play(&[FORM]), "STEP_NOT_UNDERSTOOD");
    assert_eq!(claim("Enter {amuont} in Amount.").play(&[FORM]), "STEP_NOT_UNDERSTOOD");
}

#[test]
fn what_was_not_done_is_proposed_again() {
    let (stage, form) =
        (claim("Enter {serial} in Serial number and {amount} in Amount, then save."), page(FORM));
    let mut reader = stage.reader();
    reader.begin(&stage.inputs);
    let stale = Problem::new(Code::TargetStale, "gone");
    let mut turn = |done, failure| {
        let turn = Turn {
            page: &form,
            done,
            failure,
            no_effect: false,
            waited_out: false,
            committed: false,
            credentials: &[],
        };
        let Decision::Act(proposals) = decide(&mut reader, &turn) else { panic!("nothing was proposed") };
        proposals.iter().map(|proposal| told(proposal, &form)).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(turn(0, None), "Serial number={serial}, Amount={amount}, Save!$");
    assert_eq!(turn(1, Some(&stale)), "Amount={amount}, Save!$");
    assert_eq!(turn(1, None), "Save!$");
}

#[test]
fn the_output_is_this_rows_own_and_never_an_echo_a_date_or_a_count() {
    let list = table("Claim, Serial, Amount", &["WC-9, S-10, 5", "WC-7, S-1, 5"]);
    let others = table("Claim, Serial, Amount", &["WC-9, S-10, 5"]);
    let cases = [
        ("message Claim WC-7 was created.", Some("WC-7")),
        ("message Claim for S-1 saved on 03/04/2026 as WC-7. We reply in 5 days.", Some("WC-7")),
        ("heading Thank you\ntext Your reference is WC-7.", Some("WC-7")),
        ("text Claim no.: WC-7", Some("WC-7")),
        ("text Claim number\ntext WC-7\ntext Claim amount\ntext 12", Some("WC-7")),
        ("heading Claim #1042\ntext You have 3 claims.", Some("1042")),
        ("at /claims/1042\nheading Details", Some("1042")),
        ("message Claim WC-6 was created. | old\nmessage Claim WC-7 was created.", Some("WC-7")),
        (&list, Some("WC-7")),
        (&others, None),
        ("message Claim WC-6 was created. | old", None),
        ("message The claim “S-1” was added successfully.", None),
        ("message Saved 2 claims on 3 April 2026.", None),
    ];
    for (after, expected) in cases {
        let log = claim("Fill in the form and save.")
            .keyed(&["serial"])
            .reading("claim_number")
            .play(&[FORM, after]);
        let ending =
            expected.map_or("OUTPUT_NOT_FOUND".into(), |number| format!("claim_number: {number}, finish"));
        assert_eq!(log.split_once("Save!$, ").unwrap().1, ending, "{after}");
    }
}

#[test]
fn verify_says_absent_only_on_the_pages_word() {
    let search = "form\n textbox Search | kind=search, value=S-1\n button Search\n";
    let columns = "Claim, Serial, Bought";
    let cases = [
        (table(columns, &["WC-7, S-1, May"]), "claim_number: WC-7, finish"),
        ("text No results for S-1 in May.".into(), "NOT_FOUND"),
        (table(columns, &[]), "NOT_FOUND"),
        (table(columns, &["WC-9, S-10, May"]), "NOT_FOUND"),
        (table("Claim, Serial", &["WC-7, S-1"]), "OUTCOME_UNKNOWN"),
        (table("Claim, Customer", &["WC-7, Ann"]), "OUTCOME_UNKNOWN"),
        ("heading Results for S-1 in May".into(), "OUTCOME_UNKNOWN"),
        ("message Search is unavailable. No results. | error".into(), "OUTCOME_UNKNOWN"),
    ];
    for (results, ending) in cases {
        let stage =
            Stage::new("Search for {serial} and read the claim number.", &["serial=S-1", "bought=May"])
                .keyed(&["serial", "bought"])
                .reading("claim_number");
        assert_eq!(
            stage.verify(&[search, &format!("{search}{results}")]),
            format!("Search={{serial}}, Search, {ending}"),
            "{results}"
        );
    }
}

#[test]
fn a_near_match_on_an_earlier_page_keeps_verify_unsure() {
    let stage = Stage::new("Read the claim number.", &["serial=S-1", "bought=May"])
        .keyed(&["serial", "bought"])
        .reading("claim_number");
    let last = table("Claim, Serial", &["WC-2, S-20"]);
    for (row, ending) in [("WC-7, S-1", "OUTCOME_UNKNOWN"), ("WC-7, S-10", "NOT_FOUND")] {
        let first = format!("{}link Next | to=/2", table("Claim, Serial", &[row]));
        assert_eq!(stage.verify(&[&first, &last]), format!("Next, {ending}"));
    }
}

#[test]
fn a_link_is_pressed_and_not_the_cell_around_it() {
    let row = |name: &str| {
        format!("  row\n    header_cell {name}\n    cell Add\n      link Add {name} | to=/{name}\n")
    };
    let page = format!("table\n{}{}", row("Users"), row("Parts"));
    assert_eq!(Stage::new("Click Add next to Parts.", &[]).play(&[&page]), "Add Parts, finish");
}

#[test]
fn a_label_is_found_among_filler_but_not_inside_a_longer_name() {
    let steps = |last: &str| claim(&format!("Fill in the form. {last}."));
    assert!(
        steps("Click the first of the three save buttons").play(&[FORM, DONE]).ends_with("Save!$, finish")
    );
    for other in ["Click Save draft", "Click the second of the three save buttons"] {
        assert!(steps(other).play(&[FORM, DONE]).ends_with("TARGET_NOT_FOUND"), "{other}");
    }
}

#[test]
fn only_a_tidying_step_may_go_missing_after_the_filing() {
    let steps = |last: &str| claim(&format!("Fill in the form. Click Save. {last}.")).keyed(&["serial"]);
    assert!(steps("Go back to the dashboard").play(&[FORM, DONE]).ends_with("Save!$, finish"));
    assert!(steps("Click Dispatch").play(&[FORM, DONE]).ends_with("TARGET_NOT_FOUND"));
}

#[test]
fn a_button_for_another_act_is_not_taken_for_the_one_named() {
    let play = |buttons: &str| {
        claim("Fill in the form and click Save.").play(&[&FORM.replace("Save", buttons), DONE])
    };
    for other in ["Save draft", "Save as template", "Save a copy", "Save for later", "Save & delete"] {
        assert!(play(&format!("{other}\n button Submit")).ends_with("TARGET_NOT_FOUND"), "{other}");
        assert!(
            play(&format!("{other}\n button Save my changes")).ends_with("Save my changes!$, finish"),
            "{other}"
        );
    }
    assert!(play("Save draft").ends_with("Save draft!$, finish"));
}
