//! Loose wording still reaches the form, and the form still agrees with the row.

use crate::stage::Stage;

const FORM: &str = "heading New claim\nform\n textbox Serial number\n textbox Amount\n checkbox Urgent | ticked\n button Save";
const DONE: &str = "message Claim WC-7 was created.";
const FILLED: &str = "Serial number={serial}, Amount={amount}, Save!$, finish";

fn claim(steps: &str) -> Stage {
    Stage::new(steps, &["serial=S-1", "amount=5"])
}

#[test]
fn a_box_ends_as_its_input_says_or_the_row_stops() {
    let play = |step: &str, is_on| {
        Stage::new(&format!("Enter {{serial}} in Serial number. {step}. Click Save."), &["serial=S-1"])
            .with_switch("urgent", is_on)
            .play(&[FORM, DONE])
    };
    for step in ["Mark the claim as urgent if the row is urgent", "If {urgent}, set Urgent to {urgent}"] {
        for is_on in [true, false] {
            assert_eq!(
                play(step, is_on),
                "Serial number={serial}, Urgent={urgent}, Save!$, finish",
                "{step}"
            );
        }
    }
    assert!(play("Set Urgent to {urgent}. Tick Urgent", false).ends_with("VALUE_NOT_ACCEPTED"));
    let inverted = play("If {urgent}, set Urgent to \"no\"", true);
    assert!(!inverted.contains("Save"), "{inverted}");
}

#[test]
fn an_input_that_only_chose_a_branch_is_entered_or_stops_the_row() {
    let stage = claim("Enter {serial} in Serial number. If {amount} is over 500, tick Urgent. Click Save.");
    assert_eq!(stage.play(&[FORM, DONE]), FILLED);
    let holding = |value: &str| FORM.replace("Amount", &format!("Amount | value={value}"));
    assert_eq!(stage.play(&[&holding("5"), DONE]), "Serial number={serial}, Save!$, finish");
    assert_eq!(stage.play(&[&holding("1"), DONE]), "Serial number={serial}, VALUE_NOT_ACCEPTED");
}

#[test]
fn no_step_pushes_an_input_out_of_its_field() {
    let stage = claim("Enter {amount} in Amount. Enter {serial} in Amount. Click Save.");
    assert!(stage.play(&[FORM, DONE]).ends_with("VALUE_NOT_ACCEPTED"));
}

#[test]
fn saving_an_output_presses_nothing() {
    let stage = claim("Fill in the form. Click Save. The claim number is the first line. Save it.");
    let log = stage.reading("claim_number").play(&[FORM, &format!("{DONE}\nbutton Save")]);
    assert!(log.ends_with("Amount={amount}, Save!$, claim_number: WC-7, finish"), "{log}");
}

#[test]
fn a_way_that_is_only_described_is_taken_when_the_form_is_not_there() {
    let stage = claim("The New claim button is on the Warranty page. Fill in the form. Click Save.");
    let pages = ["link Warranty | to=/w\nlink Help | to=/h", "link New claim | to=/new", FORM, DONE];
    assert_eq!(stage.play(&pages), format!("Warranty, New claim, {FILLED}"));
    assert_eq!(stage.play(&[&format!("{}\n{FORM}", pages[0]), DONE]), FILLED);
    for (talk, page) in [("Edit link", "link Edit | to=/1"), ("Dispatch button", "button Dispatch")] {
        let stage = claim(&format!("The {talk} is at the top. Fill in the form. Click Save."));
        assert_eq!(stage.play(&[page, FORM, DONE]), "TARGET_NOT_FOUND");
    }
}

#[test]
fn talk_of_the_fields_waits_for_the_form() {
    let stage =
        claim("Open https://portal.test. Use the sheet's values exactly as written. Click New. Click Save.");
    let log = stage.play(&["text Blank", "link New | to=/new", FORM, DONE]);
    assert!(log.ends_with(&format!("New, {FILLED}")), "{log}");
}

#[test]
fn a_caption_or_the_record_is_no_field() {
    let play =
        |step: &str| claim(&format!("{step}. Enter {{amount}} in Amount. Click Save.")).play(&[FORM, DONE]);
    assert_eq!(play("The appliance: serial {serial}"), FILLED);
    assert_eq!(play("Enter {serial} in Reference"), "TARGET_NOT_FOUND");
}

#[test]
fn a_description_picks_the_card_that_has_its_words() {
    let card = |about: &str, label: &str| {
        format!("  list_item\n    heading {about}\n    link {label} | to=/{}\n", about.len())
    };
    let page = format!(
        "list\n{}{}",
        card("A lost parcel", "Start"),
        card("A customer has a faulty appliance", "Start")
    );
    let play =
        |about: &str| Stage::new(&format!("Click Start in the one about {about}."), &[]).play(&[&page]);
    assert_eq!(play("a faulty appliance"), "Start, finish");
    assert!(play("a late refund").starts_with("TARGET_"));
}

#[test]
fn a_step_that_only_describes_the_row_fills_the_fields_of_its_inputs() {
    let play = |step: &str, page: &str| claim(&format!("{step}. Click Save.")).play(&[page, DONE]);
    let record = "File a claim with the serial {serial}, priced at {amount}";
    for step in
        [record, "Appliance: serial, amount", "Put {serial} in the first field and {amount} in the second"]
    {
        assert_eq!(play(step, FORM), FILLED, "{step}");
    }
    let list = format!("{FORM}\n{}", crate::stage::table("Serial, Amount", &["S-2, 9"]));
    for (step, page) in [
        (record, list.as_str()),
        (record, &format!("{FORM}\n textbox Priced at")),
        ("File a refund with the serial {serial} for {amount}", FORM),
        ("File a claim with the serial {amount} for {serial}", FORM),
        ("File a claim in dollars with the serial {serial} for {amount}", FORM),
        ("Delete a claim with the serial {serial} for {amount}", FORM),
        ("Type the colour into 'Amount'", FORM),
        ("Put {amount} in the third", FORM),
    ] {
        let log = play(step, page);
        assert!(!log.contains('=') && !log.contains("Save"), "{step}: {log}");
    }
    assert!(!claim(record).play(&[FORM, DONE]).contains("finish"));
}
